import { types } from 'node:util';
import type { ValueLimits, Written } from '../../../catalog/binding';
import type { Direction, Field, Shape, ValueType } from '../../../catalog/model';
import { expected } from '../../../marshal/describe-values';
import { JsonWriter } from '../../../marshal/json-writer';
import { missingField, mustBut } from '../../../marshal/problems';
import { writeScalar } from '../../../marshal/scalars';
import { formOf, propertyOf, setKey, type Table } from '../../../marshal/value-forms';
import type { Walk } from '../../../marshal/walk';
import { WriteBudget } from '../../../marshal/write-budget';
import { attemptWrite } from '../../../marshal/write-result';
import type { WireObject, WireValue } from '../../../sandbox/wire-value';
import { isDtoClass } from '../types/dto-members';
import { memberByForm, memberOfObject, tagType, type Union } from './union-member';
import { isPlain, planOf } from './write-plan';

/** Checks an author's value against a type, and copies what the type declares into its form on the wire. */
export class ValueWriter extends JsonWriter {
  /** `direction` is `in` for a default, which stands for an argument and has been through no transform. */
  constructor(
    walk: Walk,
    budget: WriteBudget,
    private readonly direction: Direction = 'out',
  ) {
    super(walk, budget, isDtoClass);
  }

  override write(type: ValueType, value: unknown): WireValue {
    switch (type.kind) {
      case 'nullable':
        return value === null || value === undefined ? null : this.write(type.type, value);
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
      default:
        return super.write(type, value);
    }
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
      if (this.direction === 'in') return missingField(at, expected(type));
      const fix = value === null ? 'nullable' : 'optional';
      return mustBut(at, `be ${expected(type)}`, String(value), `if it can be, declare it ${fix}`);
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
}

export function writeValue(
  type: ValueType,
  value: unknown,
  walk: Walk,
  limits: ValueLimits,
  direction: Direction,
): Written {
  const writer = new ValueWriter(walk, new WriteBudget(limits), direction);
  return attemptWrite(() => writer.write(type, value), walk, limits);
}
