import { shown } from '../../../marshal/describe-values';
import {
  INEXACT_INTEGER,
  missingField,
  mustBut,
  suggestFields,
  unknownField,
} from '../../../marshal/problems';
import { isTooDeep } from '../../../marshal/read-json';
import { isEmptyTable } from '../../../marshal/value-forms';
import type { Walk } from '../../../marshal/walk';
import { isMark, unescapeKey } from '../../../sandbox/wire-value';
import type { Table } from '../../../slices/containers';
import { setKey } from '../../../slices/containers';
import { defaultOf, type SchemaView, type Variant } from '../document/variant';
import { byRequired, byTags, cheapest, fieldNamesIn, variantsIn } from './choose-branches';
import { expectedOf, mismatch } from './expected-values';

/**
 * Turns a script's value into plain JSON, and does what a validator cannot: it decides what an empty
 * table is, finds misspelt keys, and notes the defaults. It follows every variant that could apply,
 * so it leaves close calls between the branches of a union to the validator.
 */
export class ArgumentReader {
  /** The optional fields that were left out and have a default. */
  readonly omitted: { table: Table; name: string; view: SchemaView }[] = [];
  /** For each table and list, the variants that it was read by. */
  readonly readBy = new Map<unknown, readonly Variant[]>();

  constructor(private readonly walk: Walk) {}

  read(all: readonly Variant[], given: unknown, isOptional = false): unknown {
    const value = isEmptyTable(given) ? emptyFor(all, given) : given;
    const variants = isMark(value) ? [] : all.filter((variant) => variant.admits(value));
    if (variants.length === 0) return this.walk.report((at) => mismatch(at, all, given, isOptional));
    if (typeof value === 'number') this.checkExact(variants, value);
    if (typeof value !== 'object' || value === null) return value;
    if (isTooDeep(this.walk)) return undefined;
    const last = this.walk.path.push(0) - 1;
    const copy = Array.isArray(value)
      ? this.readList(variants, value, last)
      : this.readTable(variants, value, last);
    this.walk.path.pop();
    return copy;
  }

  /** A float that large has lost its last digits, which matters where it stands for an integer. */
  private checkExact(variants: readonly Variant[], value: number): void {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return;
    if (variants.some(({ types, values }) => values !== undefined || (types?.includes('number') ?? true)))
      return;
    this.walk.report((at) => mustBut(at, 'be an integer', shown(value), INEXACT_INTEGER));
  }

  private readList(variants: readonly Variant[], items: readonly unknown[], last: number): unknown[] {
    const list = items.map((item, index) => {
      this.walk.path[last] = index;
      return this.read(variantsIn(variants.map((variant) => variant.item(index))), item);
    });
    this.readBy.set(list, variants);
    return list;
  }

  private readTable(all: readonly Variant[], wire: object, last: number): Table {
    const table: Table = {};
    for (const [key, value] of Object.entries(wire)) setKey(table, unescapeKey(key), value);
    const names = Object.keys(table);
    const variants = all.length === 1 ? all : variantsForTable(all, table);
    this.readBy.set(table, variants);

    const unknown: string[] = [];
    for (const name of names) {
      this.walk.path[last] = name;
      const candidates = variantsIn(variants.map((variant) => variant.field(name)));
      const isOptional = variants.every(({ required }) => !required.includes(name));
      if (candidates.length === 0) unknown.push(name);
      else setKey(table, name, this.read(candidates, table[name], isOptional));
    }
    const fields = fieldNamesIn(variants);
    const unused = fields.filter((name) => !Object.hasOwn(table, name));
    const suggestions = suggestFields(unknown, unused);
    // A misspelt field is one mistake, so it is not also reported as missing.
    const absent = unused.filter((name) => !suggestions.includes(name));
    this.readAbsent(variants, table, absent, last);
    for (const [index, name] of unknown.entries()) {
      this.walk.path[last] = name;
      this.walk.report((at) => unknownField(at, suggestions[index], fields));
    }
    return table;
  }

  private readAbsent(
    variants: readonly Variant[],
    table: Table,
    absent: readonly string[],
    last: number,
  ): void {
    for (const name of absent) {
      const views = variants.map(({ fields }) => fields.get(name));
      const [view] = views;
      const initial =
        view !== undefined && views.every((other) => other === view) ? defaultOf(view) : undefined;
      const candidates = variantsIn(views);
      if (!variants.every(({ required }) => required.includes(name))) {
        if (view !== undefined && initial !== undefined) this.omitted.push({ table, name, view });
      } else if (initial !== undefined) {
        setKey(table, name, structuredClone(initial));
      } else if (candidates.some(({ types }) => types?.includes('null'))) {
        // null reaches Lua as nil, so a table that a script got and sends back has lost those keys.
        setKey(table, name, null);
      } else {
        this.walk.path[last] = name;
        this.walk.report((at) => missingField(at, expectedOf(candidates)));
      }
    }
  }
}

/** The branches that a table was evidently meant for: by its tags, then by the fields that it has and lacks. */
function variantsForTable(all: readonly Variant[], table: Table): readonly Variant[] {
  const tagged = byTags(all, table);
  const complete = tagged.filter(({ required }) => required.every((name) => Object.hasOwn(table, name)));
  const unknownTo = (variant: Variant): number =>
    Object.keys(table).filter((name) => !variant.field(name)).length;
  return byRequired(cheapest(complete.length > 0 ? complete : tagged, unknownTo), table);
}

/** Lua has one empty table. It stays what it arrived as unless the other form suits the schema better. */
function emptyFor(variants: readonly Variant[], given: unknown): unknown {
  const fitOf = (form: 'array' | 'object'): number =>
    Math.max(0, ...variants.map((variant) => fitOfEmpty(variant, form)));
  const [asList, asTable] = [fitOf('array'), fitOf('object')];
  if (asList === asTable) return given;
  return asList > asTable ? [] : {};
}

/** 0 for the wrong type, 1 for the right type that may not be empty, 2 for a fit. */
function fitOfEmpty(variant: Variant, form: 'array' | 'object'): number {
  if (!(variant.types ?? [variant.impliedType ?? form]).includes(form)) return 0;
  const least = form === 'array' ? variant.keyword('minItems') : variant.keyword('minProperties');
  return least || (form === 'object' && variant.required.length > 0) ? 1 : 2;
}
