import { DefinitionError } from '../../catalog/definition-error';
import { type MountedSource, schemaSources } from '../../catalog/function-source';
import { LuaService } from '../../service/lua-service';
import { checkOptions } from './check-options';
import { mountTools } from './mount-tools';
import type { McpServiceOptions } from './options';
import type * as Client from './upstream';

/**
 * Another MCP server's tools as Lua functions. The server is reached when the {@link LuaServer} starts,
 * and again by the first call after it was lost.
 *
 * @example
 * ```ts
 * new McpService({ namespace: 'files', command: 'mcp-server-filesystem', args: ['/srv/notes'] });
 * new McpService({ namespace: 'crm', url: 'https://crm.example.com/mcp', tools: ['find-contact'] });
 * ```
 */
export class McpService extends LuaService {
  /** The Lua table that holds the server's tools. */
  override readonly namespace: string;
  readonly #options: McpServiceOptions;
  readonly #source: MountedSource;
  #upstream: Client.Upstream | undefined;

  /** Mistakes in the options are reported by the {@link LuaServer} constructor, with all the others. */
  constructor(options: McpServiceOptions) {
    super();
    this.#options = { ...options };
    const { namespace, description = '' } = this.#options;
    this.namespace = namespace;
    const place = typeof namespace === 'string' ? `McpService "${namespace}"` : 'McpService';
    this.#source = { kind: 'mounted', place, description, problems: checkOptions(options) };
    schemaSources.set(this, this.#source);
  }

  /**
   * Reaches the server and reads its tools.
   *
   * @throws {@link DefinitionError} if it does not start, or cannot be reached.
   */
  override async onStart(): Promise<void> {
    const { Upstream } = require('./upstream') as typeof Client;
    const upstream = (this.#upstream ??= new Upstream(this.#options));
    const tools = await upstream.start().catch((error: Error) => {
      throw new DefinitionError([{ place: this.#source.place, message: error.message }]);
    });
    schemaSources.set(this, { ...this.#source, ...mountTools(tools, this.#options, upstream) });
  }

  /** Ends the server's process, or its session. */
  override async onStop(): Promise<void> {
    await this.#upstream?.close();
  }
}
