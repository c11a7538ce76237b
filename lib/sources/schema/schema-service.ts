import { schemaSources } from '../../catalog/function-source';
import type { CallContext } from '../../service/call-context';
import type { Effect } from '../../service/effect';
import { LuaService } from '../../service/lua-service';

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

/** What a {@link SchemaService} is made from. */
export interface SchemaServiceOptions {
  /** The Lua table that holds the functions. Without it they are globals. */
  readonly namespace?: string;
  /** What the service is for, as the help text says it. */
  readonly description?: string;
  /** The functions, in the order in which they are listed. */
  readonly functions: readonly SchemaFunction[];
}

/**
 * A service whose functions are known only at run time, and are described by JSON Schemas.
 *
 * @example
 * ```ts
 * new SchemaService({
 *   namespace: 'stock',
 *   functions: [
 *     {
 *       name: 'level',
 *       description: 'Count the units of one product.',
 *       effect: 'read',
 *       inputSchema: { type: 'object', properties: { sku: { type: 'string' } }, required: ['sku'] },
 *       handler: ({ sku }) => levels.get(sku) ?? 0,
 *     },
 *   ],
 * });
 * ```
 */
export class SchemaService extends LuaService {
  /** The Lua table that holds the functions. Without it they are globals. */
  override readonly namespace?: string;

  /** Mistakes in the options are reported by the {@link LuaServer} constructor, with all the others. */
  constructor(options: SchemaServiceOptions) {
    super();
    this.namespace = (options as SchemaServiceOptions | undefined)?.namespace;
    schemaSources.set(this, { kind: 'authored', options });
  }
}
