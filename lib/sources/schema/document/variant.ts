import {
  itemSchemaOf,
  type JsonType,
  jsonTypeOf,
  leadingItemsOf,
  listAt,
  patternOf,
  type SchemaObject,
  tableAt,
  typesOf,
  valuesOf,
} from './keywords';

/** What a schema says of one place in a value. */
export interface SchemaView {
  /** What applies to every value there, whichever branch of a union it takes. */
  readonly common: Variant;
  /** One for each way through the unions. A valid value fits at least one. */
  readonly variants: readonly Variant[];
}

/** Gives the views of the places inside a value. */
interface Views {
  view(schemas: readonly unknown[], hints?: readonly unknown[]): SchemaView;
}

/** Schemas that all apply to one value, with no union left to decide. */
export class Variant {
  /** Absent when a value can have any type. */
  readonly types: readonly JsonType[] | undefined;
  /** Absent when the values are not listed. */
  readonly values: readonly unknown[] | undefined;
  /** The schemas that apply to only some values, and those under `if`. They add fields, but forbid nothing. */
  readonly hints: readonly SchemaObject[];
  private fieldViews: Map<string, SchemaView> | undefined;
  private requiredNames: readonly string[] | undefined;
  private readonly itemViews: SchemaView[] = [];

  constructor(
    private readonly document: Views,
    readonly parts: readonly SchemaObject[],
    private readonly conditionals: readonly SchemaObject[],
    tests: readonly SchemaObject[],
  ) {
    this.hints = tests.length === 0 ? conditionals : [...conditionals, ...tests];
    const declared = intersection(parts.map(typesOf));
    const listed = intersection(parts.map(valuesOf));
    this.values = listed?.filter((value) => declared?.includes(jsonTypeOf(value)) ?? true);
    this.types = this.values?.map(jsonTypeOf) ?? declared;
  }

  get isPossible(): boolean {
    return this.types?.length !== 0;
  }

  /** The outermost value of an annotation such as `description`. */
  keyword(name: string): unknown {
    return this.parts.find((part) => part[name] !== undefined)?.[name];
  }

  /** Whether the type and any list of values allow it. What a table holds is not looked at. */
  admits(value: unknown): boolean {
    if (this.types?.includes(jsonTypeOf(value)) === false) return false;
    return this.values === undefined || typeof value === 'object' || this.values.includes(value);
  }

  /** The type that a schema without `type` is evidently meant for. */
  get impliedType(): 'object' | 'array' | undefined {
    const all = [...this.parts, ...this.hints];
    if (all.some((part) => part.properties ?? part.additionalProperties ?? part.type === 'object'))
      return 'object';
    return all.some((part) => part.items ?? part.prefixItems ?? part.type === 'array') ? 'array' : undefined;
  }

  get required(): readonly string[] {
    return (this.requiredNames ??= [...new Set(this.parts.flatMap(requiredBy))]);
  }

  /** The keys that the schema names, in its order. */
  get fields(): ReadonlyMap<string, SchemaView> {
    if (this.fieldViews !== undefined) return this.fieldViews;
    const all = [...this.parts, ...this.hints];
    const names = new Set([...all.flatMap(propertyNamesOf), ...all.flatMap(requiredBy)]);
    const views = Array.from(names, (name) => [name, this.viewOfKey(name)] as const);
    return (this.fieldViews = new Map(views.filter(([, view]) => view.variants.length > 0)));
  }

  /** What applies to the value of a key. Absent when the key is not allowed. */
  field(name: string): SchemaView | undefined {
    const named = this.fields.get(name);
    if (named !== undefined) return named;
    const isMatched = [...this.parts, ...this.hints].some((part) => patternSchemas(part, name).length > 0);
    const view = isMatched || this.isOpen ? this.viewOfKey(name) : undefined;
    return view?.variants.length === 0 ? undefined : view;
  }

  /** What applies to keys that are not named, for the docs. Absent when there can be none. */
  get rest(): SchemaView | undefined {
    const patterned = this.parts.flatMap((part) => Object.values(tableAt(part, 'patternProperties')));
    if (!this.isOpen) return patterned.length === 0 ? undefined : this.document.view(onlyOne(patterned));
    return this.document.view(patterned.length > 0 ? [] : this.parts.map(extrasOf).filter(isGiven));
  }

  /** How many of a list's first items have schemas of their own. */
  get leadingItems(): number {
    return Math.max(0, ...this.parts.map((part) => leadingItemsOf(part).length));
  }

  item(index: number): SchemaView {
    const at = Math.min(index, this.leadingItems);
    const schemasIn = (parts: readonly SchemaObject[]): unknown[] =>
      parts.map((part) => itemSchemaOf(part, at)).filter(isGiven);
    return (this.itemViews[at] ??= this.document.view(schemasIn(this.parts), schemasIn(this.conditionals)));
  }

  /** Whether unlisted keys are allowed. Unlike in JSON Schema, a schema that lists keys refuses others by default. */
  private get isOpen(): boolean {
    const extras = this.parts.map(extrasOf).filter(isGiven);
    if (extras.length > 0) return !extras.includes(false);
    if (this.hints.some(extrasOf) || this.keyword('propertyNames') !== undefined) return true;
    return this.parts.every((part) => propertyNamesOf(part).length === 0);
  }

  private viewOfKey(name: string): SchemaView {
    const firm: unknown[] = [];
    for (const part of this.parts) {
      const declared = declaredSchemas(part, name);
      if (declared.length > 0) firm.push(...declared);
      else if (isGiven(part.additionalProperties)) firm.push(part.additionalProperties);
    }
    const hints = this.conditionals.flatMap((part) => declaredSchemas(part, name));
    if (firm.length > 0) return this.document.view(firm, hints);
    if (hints.length > 0) return this.document.view(onlyOne(hints).filter(Boolean), hints);
    return this.document.view(this.parts.map((part) => part.unevaluatedProperties).filter(Boolean));
  }
}

const isGiven = (value: unknown): boolean => value !== undefined;

/** Of several schemas that each may apply, none is certain. */
const onlyOne = (schemas: unknown[]): unknown[] => (schemas.length === 1 ? schemas : []);

const extrasOf = (part: SchemaObject): unknown => part.additionalProperties ?? part.unevaluatedProperties;

const propertyNamesOf = (part: SchemaObject): string[] => Object.keys(tableAt(part, 'properties'));

const requiredBy = (part: SchemaObject): string[] =>
  listAt(part, 'required').filter((name) => typeof name === 'string');

function declaredSchemas(part: SchemaObject, name: string): unknown[] {
  const properties = tableAt(part, 'properties');
  return [...(Object.hasOwn(properties, name) ? [properties[name]] : []), ...patternSchemas(part, name)];
}

function patternSchemas(part: SchemaObject, name: string): unknown[] {
  if (part.patternProperties === undefined) return [];
  return Object.entries(tableAt(part, 'patternProperties')).flatMap(([pattern, schema]) => {
    try {
      return patternOf(pattern).test(name) ? [schema] : [];
    } catch {
      // A pattern in another language's syntax could match any key.
      return [true];
    }
  });
}

/** What all the lists share. Objects cannot be compared here, so they are kept and left to the validator. */
function intersection<T>(lists: readonly (readonly T[] | undefined)[]): readonly T[] | undefined {
  if (lists.length === 1) return lists[0];
  const [first, ...others] = lists.filter((list) => list !== undefined);
  const isTable = (item: T): boolean => typeof item === 'object' && item !== null;
  return first?.filter((item) => isTable(item) || others.every((other) => other.includes(item)));
}

/** A field's default. Generators often write one that the field cannot hold, such as null, to mean none. */
export function defaultOf({ common, variants }: SchemaView): unknown {
  const value = common.keyword('default');
  return value !== undefined && variants.some((variant) => variant.admits(value)) ? value : undefined;
}
