import type { FactoryProvider, ModuleMetadata, Type } from '@nestjs/common';
import type { LuaServerOptions } from '../server/options';
import type { LuaService } from '../service/lua-service';

/** The server's options. Here `swagger` and `maskErrors` are on by default, and the `logger` is Nest's. */
export interface YithModuleOptions extends Omit<LuaServerOptions, 'services'> {
  /** Where MCP is served. The default is `/mcp`. The app's global prefix is not added. */
  readonly path?: string;
  /** Services that are no providers, such as an `McpService`. The app's global guards cover them too. */
  readonly services?: readonly LuaService[];
  /** Interceptors, pipes, filters and middleware that are only for HTTP routes, and that calls go without. */
  readonly ignore?: readonly Type[];
}

/** Options that come from other providers. */
export interface YithModuleAsyncOptions {
  /** The modules that export those providers. */
  readonly imports?: ModuleMetadata['imports'];
  /** The providers that `useFactory` takes. */
  readonly inject?: FactoryProvider['inject'];
  /** Makes the options. */
  readonly useFactory: FactoryProvider<YithModuleOptions>['useFactory'];
}
