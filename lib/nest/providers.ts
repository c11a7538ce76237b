// Finding the app's services, however they are provided.
import type { Type } from '@nestjs/common';
import { type ContextId, ModuleRef, type ModulesContainer } from '@nestjs/core';
import type { DefinitionProblem } from '../catalog/definition-error';
import { LuaService } from '../service/lua-service';
import { messageOf } from '../service/thrown';
import type { RequestScope } from './request-scope';

export type NestModule = NonNullable<ReturnType<ModulesContainer['get']>>;
export type Wrapper = NonNullable<ReturnType<NestModule['providers']['get']>>;

export interface ServiceProvider {
  readonly type: Type;
  /** The module that provides it, whose providers its guards can inject. */
  readonly host?: NestModule;
  instanceIn(scope: RequestScope): LuaService | Promise<LuaService>;
}

/** It stands for every dependency, and every part of one, while a constructor runs only to set `namespace`. */
const INERT: unknown = new Proxy(function () {}, {
  get: (_target, key) =>
    key === Symbol.toPrimitive
      ? () => ''
      : key === Symbol.iterator
        ? () => [].values()
        : key === 'then'
          ? undefined
          : INERT,
  set: () => true,
  apply: () => INERT,
  construct: () => INERT as object,
});

const isServiceClass = (type: unknown): type is Type<LuaService> =>
  typeof type === 'function' && type.prototype instanceof LuaService;

export function moduleRefOf(host: NestModule): ModuleRef {
  return host.getProviderByKey<ModuleRef>(ModuleRef).instance;
}

export function resolve<T>(wrapper: Wrapper, contextId?: ContextId): Promise<T> {
  return moduleRefOf(wrapper.host as NestModule).resolve(wrapper.token as Type<T>, contextId, {
    strict: true,
  });
}

/** By the service that the server is given, which for a request-scoped provider is a stand-in. */
export async function findServices(
  modules: ModulesContainer,
  others: readonly LuaService[],
  problems: DefinitionProblem[],
): Promise<Map<LuaService, ServiceProvider>> {
  const found = new Map<LuaService, ServiceProvider>();
  const add = (service: LuaService, host?: NestModule): void => {
    if (!found.has(service))
      found.set(service, { type: service?.constructor as Type, host, instanceIn: () => service });
  };
  for (const host of modules.values()) {
    for (const { metatype } of host.controllers.values()) {
      if (!isServiceClass(metatype)) continue;
      const message =
        "is a controller, and its routes' middleware would not run for a script. Move its functions to a provider.";
      problems.push({ place: metatype.name, message });
    }
    for (const wrapper of host.providers.values()) {
      if (wrapper.isAlias) continue;
      const type = [wrapper.metatype, wrapper.token].find(isServiceClass);
      if (!wrapper.isDependencyTreeStatic()) {
        const standIn = type && standInFor(type, problems);
        if (standIn)
          found.set(standIn, {
            type,
            host,
            instanceIn: (scope) => scope.once(wrapper, () => serviceFor(scope, wrapper, type)),
          });
      } else if (wrapper.isTransient) {
        if (type) add(await ownInstance(wrapper), host);
      } else if (wrapper.instance instanceof LuaService) add(wrapper.instance, host);
    }
  }
  for (const service of others) add(service);
  return found;
}

/** Nest makes a transient provider for each of its consumers, and calls no hook of one that is resolved by hand. */
async function ownInstance(wrapper: Wrapper): Promise<LuaService> {
  const service = await resolve<LuaService & { onModuleInit?(): unknown }>(wrapper);
  await service.onModuleInit?.();
  return service;
}

async function serviceFor(scope: RequestScope, wrapper: Wrapper, type: Type): Promise<LuaService> {
  const service = await resolve<LuaService>(wrapper, scope.contextId);
  // Another class could have guards of its own, which have not run.
  if (service.constructor !== type)
    throw new Error(
      `The factory of ${type.name} made a ${service.constructor.name}. Provide that under its own class.`,
    );
  await service.onStart();
  scope.defer(() => service.onStop());
  return service;
}

function standInFor(type: Type<LuaService>, problems: DefinitionProblem[]): LuaService | undefined {
  try {
    const { namespace } = new type(...Array<unknown>(Math.max(type.length, 32)).fill(INERT));
    return Object.assign(Object.create(type.prototype as object) as LuaService, {
      namespace,
      onStart() {},
      onStop() {},
    });
  } catch (error) {
    const message = `is request-scoped, so it is made once with no request to learn its namespace, but its constructor threw "${messageOf(error)}". Move that code to onStart.`;
    return void problems.push({ place: type.name, message });
  }
}
