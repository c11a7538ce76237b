import type { Direction, Field, Shape, ValueType } from '../../../catalog/model';
import { withoutNull } from '../../../catalog/value-types';
import { escapeKey } from '../../../sandbox/wire-value';

/** What writing a field needs, worked out once and not for each of many rows. */
export interface FieldPlan {
  readonly field: Field;
  /** Its key on the wire. */
  readonly key: string;
  readonly property: string;
  /** Its kind, unless a transform or a name such as `toString` calls for care. */
  readonly plainKind?: ValueType['kind'];
}

const plans: Record<Direction, WeakMap<Shape, FieldPlan[]>> = { in: new WeakMap(), out: new WeakMap() };

export function planOf(shape: Shape, direction: Direction): readonly FieldPlan[] {
  let plan = plans[direction].get(shape);
  if (plan === undefined) {
    const fields = shape.fields.filter(({ only }) => (only ?? direction) === direction);
    plan = fields.map((field) => {
      const { name, type, binding } = field;
      const property = binding?.property ?? name;
      const needsCare =
        property in Object.prototype || name in Object.prototype || binding?.transforms[direction].length;
      return {
        field,
        key: escapeKey(name),
        property,
        plainKind: needsCare ? undefined : withoutNull(type).kind,
      };
    });
    plans[direction].set(shape, plan);
  }
  return plan;
}

/** Whether a value is of that kind, and goes on the wire as it is. */
export function isPlain(
  kind: ValueType['kind'] | undefined,
  value: unknown,
): value is string | number | boolean {
  if (typeof value === 'string') return kind === 'string' && value.isWellFormed();
  if (typeof value === 'boolean') return kind === 'boolean';
  return kind === 'integer'
    ? Number.isSafeInteger(value) && !Object.is(value, -0)
    : kind === 'number' && Number.isFinite(value);
}
