/**
 * Serves the `LuaService` providers of a NestJS application.
 *
 * @module yith/nest
 */
export type { YithModuleAsyncOptions, YithModuleOptions } from './options';
export { YithModule } from './yith-module';
