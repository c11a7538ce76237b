import 'reflect-metadata';

export { DefinitionError, type DefinitionProblem } from './catalog/definition-error';
export type { Limits } from './sandbox/limits';
export type { RawFunction, RawLauxlib, RawLua, RawState, Setup, SetupToolkit } from './sandbox/setup';
export type { Auth, CallContext } from './service/call-context';
export type { Effect } from './service/effect';
export { LuaError } from './service/lua-error';
export { LuaService } from './service/lua-service';
