import { types } from 'node:util';
import type { Field, Shape, ValueType } from '../../../catalog/model';
import { expected, shown, shownSafely } from '../../../marshal/describe-values';
import { Refusal, writeScalar } from '../../../marshal/scalars';
import { entriesOf, formOf, isThenable, propertyOf, setKey, type Table } from '../../../marshal/value-forms';
import type { Walk } from '../../../marshal/walk';
import type { WriteBudget } from '../../../marshal/write-budget';
import { escapeKey, type WireObject, type WireValue } from '../../../sandbox/wire-value';
import type { Direction } from '../bindings';
import { isDtoClass } from '../types/dto-members';
import { memberByForm, memberOfObject, tagType, type Union } from './union-member';
import { isPlain, planOf } from './write-plan';

const JSON_TYPE: ValueType = { kind: 'json' };

/** Checks an author's value against a type, and copies what the type declares into its form on the wire. */
export class ValueWriter {
  /** `direction` is `in` for a default, which stands for an argument and has been through no transform. */
  constructor(
    private readonly walk: Walk,
    private readonly budget: WriteBudget,
    private readonly direction: Direction = 'out',
  ) {}

  write(type: ValueType, value: unknown): WireValue {
    switch (type.kind) {
      case 'nullable':
        return value === null || value === undefined ? null : this.write(type.type, value);
      case 'json':
        return this.writeJson(value);
      case 'union':
        return this.writeUnion(type, value);
      case 'list':
        return formOf(value) === 'list'
          ? this.writeList(type.item, value as unknown[])
          : this.refuse(type, value);
      case 'map':
        return this.isOpenTable(value) ? this.writeMap(type.value, value) : this.refuse(type, value);
      case 'object':
        if (formOf(value) !== 'table' || types.isMap(value)) return this.refuse(type, value);
        return this.writeObject(type.shape, value as object);
      default: {
        this.budget.spendOn(value);
        const scalar = writeScalar(type, value);
        return scalar instanceof Refusal ? this.refuse(type, value, scalar.hint) : scalar;
      }
    }
  }

  private refuse(type: ValueType, value: unknown, hint?: string): null {
    // Text in the place of a table could be a whole record, undeclared fields included.
    const isQuotable = typeof value === 'string' && ['enum', 'date', 'bigint'].includes(type.kind);
    if (isThenable(value) && types.isPromise(value)) value.catch(() => undefined);
    this.walk.report((at) => {
      if (formOf(value) === 'table' && isDtoClass(classOf(value)) && ['json', 'map'].includes(type.kind)) {
        return `${at} is an instance of a DTO class, which can leave only where that class is declared`;
      }
      const got = isQuotable ? shown(value) : shownSafely(value);
      return `${at} must be ${expected(type)}, got ${got}${hint === undefined ? '' : ` (${hint})`}`;
    });
    return null;
  }

  /** Copying every key of a DTO's instance would let out the fields that its class hides. */
  private isOpenTable(value: unknown): value is object {
    if (formOf(value) !== 'table') return false;
    const type = classOf(value);
    return type === Object || !isDtoClass(type);
  }

  private writeList(itemType: ValueType, items: Iterable<unknown>): WireValue[] {
    const { path } = this.walk;
    const list: WireValue[] = [];
    const last = this.enter(items);
    for (const item of items) {
      path[last] = list.length;
      this.budget.spend(1);
      list.push(this.write(itemType, item));
    }
    this.leave();
    return list;
  }

  private writeMap(valueType: ValueType, table: object, skipped?: Shape): WireObject {
    const map: WireObject = {};
    const last = this.enter(table);
    for (const [key, item] of entriesOf(table)) {
      const isNameable = typeof key === 'string' || typeof key === 'number' || typeof key === 'bigint';
      const name = isNameable ? String(key).toWellFormed() : '?';
      this.walk.path[last] = name;
      this.budget.spendOn(name);
      if (item === undefined || skipped?.fields.some((field) => field.name === name)) continue;
      const wireKey = escapeKey(name);
      if (!isNameable)
        this.walk.report((at) => `${at} must have a string for a key, got ${shownSafely(key)}`);
      else if (Object.hasOwn(map, wireKey)) this.walk.report((at) => `${at} stands for two different keys`);
      else setKey(map, wireKey, this.write(valueType, item));
    }
    this.leave();
    return map;
  }

  private writeObject(shape: Shape, holder: object): WireObject {
    const table = shape.rest ? this.writeMap(shape.rest, holder, shape) : {};
    const last = this.enter(holder);
    for (const { field, key, property, plainKind } of planOf(shape, this.direction)) {
      this.walk.path[last] = field.name;
      this.budget.spend(key.length + 4);
      const value = plainKind === undefined ? propertyOf(holder, property) : (holder as Table)[property];
      if (isPlain(plainKind, value)) {
        this.budget.spendOn(value);
        table[key] = value;
        continue;
      }
      const written = this.writeField(field, value, holder);
      if (written !== undefined) setKey(table, key, written);
    }
    this.leave();
    return table;
  }

  private writeField(field: Field, stored: unknown, holder: object): WireValue | undefined {
    const { type, binding } = field;
    let value = stored;
    if (binding !== undefined && this.direction === 'in') {
      if (binding.explicit && binding.transforms.in.length > 0) return undefined;
    } else if (binding !== undefined && binding.transforms.out.length > 0) {
      // A transform can compute a field that the object lacks, but is rarely ready for an optional one's absence.
      const isAbsent =
        (value === undefined || value === null) && (field.optional || type.kind === 'nullable');
      if (!isAbsent) for (const transform of binding.transforms.out) value = transform(value, holder);
    }
    if (value !== undefined && value !== null) return this.write(type, value);
    if (value === null && (type.kind === 'nullable' || type.kind === 'json')) return null;
    if (value === undefined && binding?.tag !== undefined) return binding.tag;
    if (type.kind === 'nullable' || (field.optional && !binding?.required)) return undefined;
    this.walk.report((at) => {
      if (this.direction === 'in') return `${at} is missing: it must be ${expected(type)}`;
      const fix = value === null ? 'nullable' : 'optional';
      return `${at} must be ${expected(type)}, got ${String(value)} (if it can be, declare it ${fix})`;
    });
    return undefined;
  }

  private writeUnion(union: Union, value: unknown): WireValue {
    const member =
      union.discriminator === undefined
        ? memberByForm(union, formOf(value), (candidate) => writeScalar(candidate, value))
        : memberOfObject(union, value);
    if (member !== undefined) return this.write(member, value);
    if (union.discriminator === undefined || formOf(value) !== 'table') return this.refuse(union, value);
    this.walk.path.push(union.discriminator);
    this.refuse(tagType(union), propertyOf(value as object, union.discriminator));
    this.walk.path.pop();
    return null;
  }

  private writeJson(given: unknown): WireValue {
    const value = hasToJson(given) && !['date', 'bytes'].includes(formOf(given)) ? given.toJSON() : given;
    const form = formOf(value);
    switch (form) {
      case 'null':
        this.budget.spend(4);
        return null;
      case 'list':
        return this.writeList(JSON_TYPE, value as unknown[]);
      case 'table':
      case 'other':
        return this.isOpenTable(value) ? this.writeMap(JSON_TYPE, value) : this.refuse(JSON_TYPE, value);
      default:
        return this.write({ kind: form }, value);
    }
  }

  /** Gives the place in the path of the container's keys. */
  private enter(container: object): number {
    this.budget.enter(container);
    return this.walk.path.push(0) - 1;
  }

  private leave(): void {
    this.budget.leave();
    this.walk.path.pop();
  }
}

function classOf(value: unknown): unknown {
  return (Object.getPrototypeOf(value) as object | null)?.constructor;
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === 'object' && value !== null && typeof Reflect.get(value, 'toJSON') === 'function';
}
