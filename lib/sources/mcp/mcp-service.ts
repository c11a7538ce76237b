import { complain, DefinitionError, type Site } from '../../catalog/definition-error';
import { functionSources } from '../../catalog/function-source';
import type { ServicePart } from '../../catalog/service-part';
import { ShapeNames } from '../../catalog/shape-names';
import { LuaService } from '../../service/lua-service';
import type * as Reflection from '../schema/reflect-schema-service';
import { checkMcpOptions } from './check-options';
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
  readonly #place: string;
  /** The server's tools, once it has listed them. */
  #mounted: ReturnType<typeof mountTools> = { functions: [], problems: [] };
  #upstream: Client.Upstream | undefined;

  /** Mistakes in the options are reported by the {@link LuaServer} constructor, with all the others. */
  constructor(options: McpServiceOptions) {
    super();
    this.#options = { ...options };
    const { namespace } = this.#options;
    this.namespace = namespace;
    this.#place = typeof namespace === 'string' ? `McpService "${namespace}"` : 'McpService';
    const checked: Site = { place: this.#place, problems: [] };
    checkMcpOptions(checked, options);
    functionSources.set(this, { isFoundLate: true, reflect: (names) => this.#reflect(checked, names) });
  }

  #reflect({ place, problems }: Site, names: ShapeNames): ServicePart {
    const site: Site = { place, problems: [...problems] };
    for (const problem of this.#mounted.problems) complain(site, problem);
    const offer = {
      site,
      description: this.#options.description ?? '',
      functions: this.#mounted.functions,
      policy: { trustsSchemas: false, fillsDefaults: false, takesWideTables: true },
      renameAdvice: 'Rename one with the option names, or leave it out of tools',
    };
    return (require('../schema/reflect-schema-service') as typeof Reflection).reflectOffer(
      this,
      offer,
      names,
    );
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
      throw new DefinitionError([{ place: this.#place, message: error.message }]);
    });
    this.#mounted = mountTools(tools, this.#options, upstream);
  }

  /** Ends the server's process, or its session. */
  override async onStop(): Promise<void> {
    await this.#upstream?.close();
  }
}
