import type { Field, Shape, ValueType } from '../../../catalog/model';
import { orNull } from '../../../catalog/value-types';
import { constraintsOf } from './keyword-constraints';
import type { JsonType, SchemaObject } from './keywords';
import type { SchemaDocument } from './schema-document';
import { defaultOf, type SchemaView, type Variant } from './variant';

const ANY: ValueType = { kind: 'json' };

/** Deeper than any value that a script can send. */
const DEEPEST = 100;

/** The keywords that make one shape differ from another. */
const SHAPING = [
  'properties',
  'required',
  'additionalProperties',
  'patternProperties',
  'unevaluatedProperties',
];

/** Describes one schema in the catalog's types. They serve the docs: what they cannot say becomes `any`. */
export class SchemaTypes {
  private readonly shapes = new Map<string, Shape>();
  private readonly known = new Map<SchemaView, ValueType>();
  /** The lists and maps being described since the last shape: luadoc has no name for one that holds itself. */
  private unnamed: SchemaView[] = [];
  private depth = 0;

  constructor(
    private readonly document: SchemaDocument,
    private readonly nameFor: (role: string) => string,
  ) {}

  /** `role` is the word that names a shape which the schema gives no name. */
  typeOf(view: SchemaView, role: string): ValueType {
    if (this.unnamed.includes(view) || this.depth >= DEEPEST) return ANY;
    let type = this.known.get(view);
    if (type !== undefined) return type;
    this.unnamed.push(view);
    this.depth += 1;
    const variants = addsNoFields(view) ? [view.common] : view.variants;
    type = unionOf(variants.flatMap((variant) => this.membersOf(variant, role)));
    this.depth -= 1;
    this.unnamed.pop();
    this.known.set(view, type);
    return type;
  }

  private membersOf(variant: Variant, role: string): (ValueType | null)[] {
    const { values, types = variant.impliedType && [variant.impliedType] } = variant;
    if (types === undefined) return [ANY];
    if (values !== undefined) return values.map(literalType);
    const distinct = types.filter((type) => type !== 'integer' || !types.includes('number'));
    return distinct.map((type) => this.memberOf(variant, type, role));
  }

  private memberOf(variant: Variant, type: JsonType, role: string): ValueType | null {
    if (type === 'null') return null;
    if (type === 'array') return { kind: 'list', item: this.itemType(variant, role) };
    if (type !== 'object') return { kind: type };
    const { fields, rest } = variant;
    if (fields.size === 0 && rest !== undefined) return { kind: 'map', value: this.typeOf(rest, role) };
    return { kind: 'object', shape: this.shapeOf(variant, role) };
  }

  private itemType(variant: Variant, role: string): ValueType {
    const { leadingItems } = variant;
    const isBounded = leadingItems > 0 && variant.keyword('maxItems') === leadingItems;
    const views = Array.from({ length: leadingItems + (isBounded ? 0 : 1) }, (_, index) =>
      variant.item(index),
    );
    const possible = views.filter((view) => view.variants.length > 0);
    return unionOf(possible.map((view) => this.typeOf(view, role)));
  }

  private shapeOf(variant: Variant, role: string): Shape {
    const shaping = [...variant.parts, ...variant.hints].filter(isShaping);
    const key = this.document.keyOf(shaping);
    const known = this.shapes.get(key);
    if (known !== undefined) return known;

    const [first] = shaping;
    const defined = first && this.document.definitionName(first);
    const fields: Field[] = [];
    const shape: { -readonly [Key in keyof Shape]: Shape[Key] } = {
      name: this.nameFor(defined ?? role),
      // An inline schema's description is already on its field.
      description: defined === undefined ? '' : textOf(first?.description),
      fields,
    };
    this.shapes.set(key, shape);
    const outer = this.unnamed;
    this.unnamed = [];
    for (const [name, view] of variant.fields) fields.push(this.fieldOf(name, view, variant));
    const { rest } = variant;
    if (rest !== undefined) shape.rest = this.typeOf(rest, `${role} value`);
    this.unnamed = outer;
    return shape;
  }

  private fieldOf(name: string, view: SchemaView, holder: Variant): Field {
    const [only, other] = view.variants.filter((variant) => variant.types?.join() !== 'null');
    const described = only !== undefined && other === undefined ? only : view.common;
    const initial = defaultOf(view);
    return {
      name,
      description: textOf(described.keyword('description')),
      type: this.typeOf(view, name),
      optional: initial !== undefined || !holder.required.includes(name),
      // To a script, a field that is null by default is one that is simply left out.
      default: initial ?? undefined,
      constraints: [...constraintsOf(described), ...itemConstraintsOf(described)],
      deprecated: described.keyword('deprecated') === true ? '' : undefined,
    };
  }
}

function itemConstraintsOf(variant: Variant): string[] {
  if (variant.types?.includes('array') !== true || variant.leadingItems > 0) return [];
  return constraintsOf(variant.item(0).common).map((phrase) => `each item: ${phrase}`);
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

const isShaping = (part: SchemaObject): boolean => SHAPING.some((keyword) => keyword in part);

/** A union that only says which fields go together reads best as one table. */
function addsNoFields({ common, variants }: SchemaView): boolean {
  if (variants.length < 2 || common.types?.join() !== 'object' || common.fields.size === 0) return false;
  return variants.every((variant) => variant.fields.size <= common.fields.size);
}

function literalType(value: unknown): ValueType | null {
  if (value === null) return null;
  return typeof value === 'object' ? ANY : { kind: 'enum', values: [value as string | number | boolean] };
}

/** A `null` among the members makes the union nullable. */
function unionOf(all: readonly (ValueType | null)[]): ValueType {
  if (all.length === 1 && all[0]) return all[0];
  const members = all.filter((member) => member !== null);
  if (members.some(({ kind }) => kind === 'json')) return ANY;
  const values = [...new Set(members.flatMap((member) => (member.kind === 'enum' ? member.values : [])))];
  const merged: ValueType[] = members.filter(({ kind }) => kind !== 'enum');
  if (values.length > 0) merged.unshift({ kind: 'enum', values });
  const type: ValueType = merged.length > 1 ? { kind: 'union', members: merged } : (merged[0] ?? ANY);
  return members.length < all.length ? orNull(type) : type;
}
