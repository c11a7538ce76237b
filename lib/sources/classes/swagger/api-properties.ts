// What `@nestjs/swagger` records of a class, through its decorators or its compiler plugin.
import type { AnyClass } from '../class-lineage';

/** The options of `@ApiProperty`, as far as they matter here. */
export interface ApiProperty {
  readonly type?: unknown;
  readonly isArray?: boolean;
  readonly items?: ApiProperty;
  readonly additionalProperties?: ApiProperty | boolean;
  readonly enum?: unknown;
  readonly required?: unknown;
  readonly nullable?: boolean;
  readonly readOnly?: boolean;
  readonly writeOnly?: boolean;
  readonly default?: unknown;
  readonly description?: string;
  readonly example?: unknown;
  readonly examples?: unknown;
  readonly deprecated?: boolean;
}

const PLUGIN_FACTORY = '_OPENAPI_METADATA_FACTORY';

function pluginProperties(type: AnyClass): Record<string, ApiProperty | undefined> {
  return Object.hasOwn(type, PLUGIN_FACTORY) ? (Reflect.get(type, PLUGIN_FACTORY) as () => never)() : {};
}

/** The properties that one class documents: the plugin's, then the decorators'. */
export function documentedMembers(type: AnyClass): string[][] {
  const keys = Reflect.getOwnMetadata('swagger/apiModelPropertiesArray', type.prototype) as
    string[] | undefined;
  return [Object.keys(pluginProperties(type)), (keys ?? []).map((key) => key.slice(':'.length))];
}

export function apiPropertyOf(lineage: readonly AnyClass[], property: string): ApiProperty | undefined {
  const records = lineage.flatMap((type) => [
    pluginProperties(type)[property] ?? [],
    (Reflect.getOwnMetadata('swagger/apiModelProperties', type.prototype, property) as
      ApiProperty | undefined) ?? [],
  ]);
  return records.flat().length === 0 ? undefined : (Object.assign({}, ...records.flat()) as ApiProperty);
}

/** The examples, each as JSON. OpenAPI's own form is a map of `{ value }`. */
export function examplesOf({ example, examples = [] }: ApiProperty): string[] {
  const listed = Object.values(Object(examples) as Record<string, unknown>).map((each) =>
    Array.isArray(examples) ? each : ((Object(each) as { value?: unknown }).value ?? each),
  );
  return [example, ...listed].flatMap(
    (value) =>
      JSON.stringify(value, (_key, part: unknown) => (typeof part === 'bigint' ? String(part) : part)) ?? [],
  );
}
