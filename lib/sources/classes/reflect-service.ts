import { complain, type Site } from '../../catalog/definition-error';
import type { ApiFunction, CatalogPrompt } from '../../catalog/model';
import type { Placed, ServicePart } from '../../catalog/service-part';
import { hasStandardDecorator, usagesOf } from '../../decorators/records';
import { LuaService } from '../../service/lua-service';
import { type AnyClass, descriptorOf, lineageOf } from './class-lineage';
import { refuseMarks } from './nest-marks';
import { reflectDoc, UNDOCUMENTED, withExamples } from './reflect-doc';
import { reflectFunction, reflectPrompt } from './reflect-method';
import { ShapeRegistry } from './types/shape-registry';

const RENAME_ADVICE = "Give it another with @LuaFunction({ name: '...' })";

/** Reads the decorators of an entry of `services`. The part lists the author's mistakes. */
export function reflectService(entry: unknown, shapes: ShapeRegistry): ServicePart {
  if (entry instanceof LuaService) return reflectInstance(entry, shapes);
  const place = 'An entry of services';
  return { place, functions: [], prompts: [], problems: [{ place, message: whyNotAService(entry) }] };
}

function whyNotAService(value: unknown): string {
  if (typeof value === 'function')
    return `is the class ${value.name}. Pass an instance: new ${value.name}().`;
  if (typeof value !== 'object' || value === null) {
    return `is ${String(value)}. Pass an instance of a class that extends LuaService.`;
  }
  if ('then' in value) return 'is a promise. Await it, and pass the service.';
  if ('onStart' in value && 'context' in value) {
    return 'extends the LuaService of another copy of yith. Keep one copy; npm ls yith shows them.';
  }
  return 'is not a LuaService. Make its class extend LuaService.';
}

function reflectInstance(instance: LuaService, shapes: ShapeRegistry): ServicePart {
  const lineage = lineageOf(instance.constructor);
  const site: Site = { place: instance.constructor.name || 'An anonymous service', problems: [] };
  const doc = reflectDoc(site, lineage, undefined) ?? UNDOCUMENTED;
  const service = {
    service: instance,
    namespace: namespaceOf(site, instance),
    description: withExamples(doc),
  };
  const functions: Placed<ApiFunction>[] = [];
  const prompts: Placed<CatalogPrompt>[] = [];

  for (const [member, decorators] of decoratedMembers(lineage)) {
    const place = `${site.place}.${String(member)}`;
    const memberSite = { place, problems: site.problems };
    const implementation: unknown = descriptorOf(lineage, member)?.value;
    if (decorators.has('Field'))
      complain(memberSite, 'has @Field, which is for the fields of a DTO. Remove it.');
    if (typeof implementation !== 'function') {
      complain(memberSite, 'is a property or an accessor, and only methods can be served. Make it a method.');
      continue;
    }
    if (!decorators.has('LuaFunction') && !decorators.has('Prompt')) {
      complain(
        memberSite,
        'is documented but not served. Add @LuaFunction() or @Prompt(), with the parentheses.',
      );
    }
    if (shapes.options.adopt === undefined) refuseMarks(memberSite, lineage, member);
    const method = { site: memberSite, lineage, member, arity: implementation.length };
    if (decorators.has('LuaFunction'))
      functions.push({
        place,
        value: reflectFunction(method, service, doc, shapes),
        renameAdvice: RENAME_ADVICE,
      });
    if (decorators.has('Prompt')) prompts.push({ place, value: reflectPrompt(method, service, shapes) });
  }
  checkStaticMembers(site, lineage);
  if (functions.length + prompts.length + site.problems.length === 0)
    checkEmptyService(site, instance, lineage);
  return { place: site.place, service, functions, prompts, problems: site.problems };
}

function namespaceOf(site: Site, instance: LuaService): string | undefined {
  const namespace: unknown = instance.namespace;
  if (typeof namespace === 'string') return namespace;
  if (namespace !== undefined)
    complain(site, 'has a namespace that is not a string. Give a name, or leave it out.');
  else if ('namespace' in instance.constructor)
    complain(site, 'has a static namespace. Remove the word static.');
  return undefined;
}

/** The decorators that each member has anywhere in the lineage, inherited members first. */
function decoratedMembers(lineage: readonly AnyClass[]): Map<string | symbol, Set<string>> {
  const members = new Map<string | symbol, Set<string>>();
  for (const type of lineage) {
    for (const [member, usages] of usagesOf(type.prototype)) {
      if (member === undefined) continue;
      const decorators = members.get(member) ?? new Set();
      for (const { decorator } of usages) decorators.add(decorator);
      members.set(member, decorators);
    }
  }
  return members;
}

function checkStaticMembers({ problems }: Site, lineage: readonly AnyClass[]): void {
  for (const type of lineage) {
    for (const [member, usages] of usagesOf(type)) {
      if (member !== undefined) {
        const place = `${type.name}.${String(member)}`;
        problems.push({
          place,
          message: 'is static, and only instance methods can be served. Remove the word static.',
        });
      } else if (usages.some(({ decorator }) => decorator !== 'Doc')) {
        const message =
          'has a decorator for methods on the class or its constructor. Only @Doc belongs there.';
        problems.push({ place: type.name, message });
      }
    }
  }
}

function checkEmptyService(site: Site, instance: LuaService, lineage: readonly AnyClass[]): void {
  const isStandard = lineage.some((type) => {
    const members = Object.values(Object.getOwnPropertyDescriptors(type.prototype));
    return hasStandardDecorator(type) || members.some(({ value }) => hasStandardDecorator(value));
  });
  const { onStart, onStop } = LuaService.prototype;
  if (isStandard) {
    complain(
      site,
      'was compiled with standard decorators, which cannot describe parameters. ' +
        'Set experimentalDecorators and emitDecoratorMetadata to true in tsconfig.json.',
    );
  } else if (instance.onStart === onStart && instance.onStop === onStop) {
    complain(site, 'has no functions. Put @LuaFunction() and @Doc on each method that scripts should call.');
  }
}
