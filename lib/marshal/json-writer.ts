import { types } from 'node:util';
import type { Shape, ValueType } from '../catalog/model';
import { JSON_TYPE } from '../catalog/value-types';
import { escapeKey, type WireObject, type WireValue } from '../sandbox/wire-value';
import { expected, shown, shownSafely } from './describe-values';
import { mustBut } from './problems';
import { InvalidScalar, writeScalar } from './scalars';
import { entriesOf, formOf, isThenable, setKey } from './value-forms';
import { Walk } from './walk';
import { WriteBudget } from './write-budget';

/** Checks an author's value as free-form JSON, and copies it into its form on the wire. */
export class JsonWriter {
  /** `hidesFields` tells the classes that say which of their fields may leave the server. */
  constructor(
    protected readonly walk: Walk,
    protected readonly budget: WriteBudget,
    private readonly hidesFields: (type: unknown) => boolean,
  ) {}

  /** Knows JSON and scalars. A subclass adds the types that its source declares. */
  write(type: ValueType, value: unknown): WireValue {
    if (type.kind === 'json') return this.writeJson(value);
    this.budget.spendOn(value);
    const scalar = writeScalar(type, value);
    return scalar instanceof InvalidScalar ? this.refuse(type, value, scalar.hint) : scalar;
  }

  protected refuse(type: ValueType, value: unknown, hint?: string): null {
    // Other strings are not quoted: one that stands where a table should could be a whole record, secrets included.
    const isQuotable = typeof value === 'string' && ['enum', 'date', 'bigint'].includes(type.kind);
    if (isThenable(value) && types.isPromise(value)) value.catch(() => undefined);
    this.walk.report((at) => {
      if (
        formOf(value) === 'table' &&
        this.hidesFields(classOf(value)) &&
        ['json', 'map'].includes(type.kind)
      ) {
        return `${at} is an instance of a DTO class, which can leave only where that class is declared`;
      }
      return mustBut(at, `be ${expected(type)}`, isQuotable ? shown(value) : shownSafely(value), hint);
    });
    return null;
  }

  /** Copying every key of a DTO's instance would let out the fields that its class hides. */
  protected isOpenTable(value: unknown): value is object {
    if (formOf(value) !== 'table') return false;
    const type = classOf(value);
    return type === Object || !this.hidesFields(type);
  }

  protected writeList(itemType: ValueType, items: Iterable<unknown>): WireValue[] {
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

  protected writeMap(valueType: ValueType, table: object, skipped?: Shape): WireObject {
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
  protected enter(container: object): number {
    this.budget.enter(container);
    return this.walk.path.push(0) - 1;
  }

  protected leave(): void {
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
