import { types } from 'node:util';
import { formOf, propertyOf } from '../../../marshal/value-forms';
import type { Walk } from '../../../marshal/walk';
import type { WriteBudget } from '../../../marshal/write-budget';
import type { Table } from '../../../slices/containers';
import { setKey } from '../../../slices/containers';
import type { Variant } from '../document/variant';
import { byRequired, byTags, fieldNamesIn, variantsIn } from './choose-branches';

/** Copies what a schema declares of a handler's result. The rest is never read, so it can be anything. */
export class DeclaredFields {
  constructor(
    private readonly walk: Walk,
    private readonly budget: WriteBudget,
  ) {}

  of(all: readonly Variant[], given: unknown): unknown {
    this.budget.spend(1);
    const value = formOf(given) === 'table' ? asPlain(given as Table) : given;
    const form = formOf(value);
    if (form !== 'list' && form !== 'table') return value;
    const variants = all.filter((variant) => variant.admits(form === 'list' ? [] : {}));
    // The validator refuses it by its type alone.
    if (variants.length === 0) return form === 'list' ? [] : {};
    this.budget.enter(given as object);
    const last = this.walk.path.push(0) - 1;
    const copy =
      form === 'list'
        ? this.ofList(variants, value as unknown[], last)
        : this.ofTable(variants, value as Table, last);
    this.walk.path.pop();
    this.budget.leave();
    return copy;
  }

  private ofList(variants: readonly Variant[], items: Iterable<unknown>, last: number): unknown[] {
    return Array.from(items, (item, index) => {
      this.walk.path[last] = index;
      return this.of(variantsIn(variants.map((variant) => variant.item(index))), item);
    });
  }

  private ofTable(all: readonly Variant[], source: Table, last: number): Table {
    const variants = byRequired(byTags(all, source), source);
    // A declared field can be a getter of the object's class.
    const names = new Set([...Object.keys(source), ...fieldNamesIn(variants)]);
    const table: Table = {};
    for (const name of names) {
      this.walk.path[last] = name;
      const candidates = variantsIn(variants.map((variant) => variant.field(name)));
      const value = candidates.length === 0 ? undefined : propertyOf(source, name);
      const isOptional = variants.every(({ required }) => !required.includes(name));
      // To a script, null in a field is the same as its absence.
      if (value === null && isOptional && !candidates.some((variant) => variant.admits(null))) continue;
      if (value !== undefined) setKey(table, name, this.of(candidates, value));
    }
    return table;
  }
}

function asPlain(value: Table): unknown {
  if (types.isMap(value)) return Object.fromEntries(value as Map<string, unknown>);
  return typeof value.toJSON === 'function' ? value.toJSON() : value;
}
