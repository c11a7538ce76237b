/**
 * An error meant for the script. It becomes an ordinary Lua error that `pcall` can handle, and its
 * message reaches the model even with `maskErrors`.
 *
 * @example
 * ```ts
 * throw new LuaError(`no order has the id ${id}`);
 * ```
 */
export class LuaError extends Error {
  /** The name of the error, as logs show it. */
  override name = 'LuaError';
}
