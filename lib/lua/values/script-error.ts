/**
 * Becomes a Lua error at the script's current line when thrown under a protected call. It serves code
 * that has no state at hand. The message is a Lua string: one character per byte.
 */
export class ScriptError extends Error {}
