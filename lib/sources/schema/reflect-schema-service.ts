import { type MountedFunction, type SchemaSource, schemaSources } from '../../catalog/function-source';
import type { ApiFunction } from '../../catalog/model';
import { complain, type Site } from '../../catalog/option-checker';
import type { Placed, ServicePart } from '../../catalog/service-part';
import type { ShapeNames } from '../../catalog/shape-names';
import type { LuaService } from '../../service/lua-service';
import { placeOf, readDefinitions } from './read-definitions';
import { reflectSchemaFunction } from './reflect-schema-function';

/** What a service of JSON Schemas adds to the catalog. No schema is compiled until its function is called. */
export function reflectSchemaService(instance: LuaService, names: ShapeNames): ServicePart {
  const source = schemaSources.get(instance) as SchemaSource;
  const namespace = typeof instance.namespace === 'string' ? instance.namespace : undefined;
  const isMounted = source.kind === 'mounted';
  const label = namespace === undefined ? '' : ` "${namespace}"`;
  const site: Site = { place: isMounted ? source.place : `SchemaService${label}`, problems: [] };
  const { description, functions: offered } = contentsOf(site, source);
  if (namespace !== instance.namespace) complain(site, 'has a namespace that is not a string. Give a name.');

  const service = { service: instance, namespace, description };
  const byName = new Map<string, Placed<ApiFunction> & { original: string }>();
  for (const { original, definition } of offered) {
    const value = reflectSchemaFunction(definition, original, { service, isMounted, names });
    const rival = byName.get(value.name);
    if (rival === undefined) {
      byName.set(value.name, { place: placeOf(site.place, original), value, original });
    } else {
      const both = `${JSON.stringify(rival.original)} and ${JSON.stringify(original)}`;
      const fix = isMounted ? 'Rename one with the option names, or leave it out of tools' : 'Rename one';
      complain(site, `has the functions ${both}, which are both ${value.name} in Lua. ${fix}.`);
    }
  }
  return {
    place: site.place,
    service,
    functions: [...byName.values()],
    prompts: [],
    problems: site.problems,
  };
}

function contentsOf(
  site: Site,
  source: SchemaSource,
): { description: string; functions: readonly MountedFunction[] } {
  if (source.kind === 'mounted') {
    for (const problem of source.problems) complain(site, problem);
    return { description: source.description, functions: source.functions ?? [] };
  }
  const { description, functions } = readDefinitions(site, source.options);
  return {
    description,
    functions: functions.map((definition) => ({ original: definition.name, definition })),
  };
}
