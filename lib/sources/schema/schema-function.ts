import type { CallContext } from '../../service/call-context';
import type { Effect } from '../../service/effect';

/** One function of a {@link SchemaService}. */
export interface SchemaFunction {
  /** The name in Lua. One that Lua cannot write is adapted: `get-stock` gives `get_stock`, `end` gives `end_`. */
  readonly name: string;
  /** What it does. The first sentence is the short description. */
  readonly description: string;
  /** A JSON Schema of the one table that it takes: draft-07, 2019-09 or, by default, 2020-12. */
  readonly inputSchema: object;
  /** A JSON Schema of the result. Only the fields that it declares leave. Without it the result is any JSON. */
  readonly outputSchema?: object;
  /** What a call does to the world. The default is `'write'`. */
  readonly effect?: Effect;
  /** A caller needs all of these to see or call the function. */
  readonly scopes?: readonly string[];
  /**
   * Runs a call, and gives its result or a promise of it.
   *
   * @param args Plain JSON that has passed `inputSchema`, with its defaults filled in.
   * @param context What a decorated method has as `this.context`.
   */
  handler(args: Record<string, unknown>, context: CallContext): unknown;
}

/** A function as a service offers it. */
export interface OfferedFunction {
  /** Its name at its source, which may be another server. */
  readonly original: string;
  readonly definition: SchemaFunction;
  /** The groups that its source puts it in, by which `list` and `help` orient. */
  readonly tags?: readonly string[];
  /** `true`, or the reason or the replacement. */
  readonly deprecated?: boolean | string;
}
