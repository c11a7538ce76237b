import type { ApiFunction, ValueType } from '../catalog/model';
import type { WireValue } from '../sandbox/wire-value';
import type { Direction } from '../sources/classes/bindings';
import { checkConstraints } from '../sources/classes/marshal/check-constraints';
import { ValueWriter } from '../sources/classes/marshal/value-writer';
import { writeSchemaResult } from '../sources/schema/marshal/write-schema-result';
import { expected, shownSafely } from './describe-values';
import { type Failure, formatPath, Walk } from './walk';
import { BudgetExceeded, type ValueLimits, WriteBudget } from './write-budget';

/** `exceeded` tells a limit from the author's bug. */
export type Written =
  { ok: true; value: WireValue | undefined } | (Failure & { exceeded?: keyof ValueLimits });

/** The most that any server can be configured to allow. */
export const WIDEST_LIMITS: ValueLimits = { valueBytes: 256 * 1024 * 1024, valueDepth: 500 };

/** Checks the shape of a handler's result, and copies what its type declares. No result gives `undefined`. */
export function writeResult(fn: ApiFunction, value: unknown, limits: ValueLimits): Written {
  const { binding, returns: type } = fn;
  if (binding.kind === 'schema') {
    const walk = new Walk(['result']);
    return attempt(() => writeSchemaResult(binding, value, walk, limits), walk, limits);
  }
  if (value === undefined || value === null) {
    if (type === undefined) return { ok: true, value: undefined };
    if (type.kind === 'nullable' || type.kind === 'json') return { ok: true, value: null };
    const problem = `result must be ${expected(type)}, got ${String(value)} (if it can be, declare nullable: true)`;
    return { ok: false, problems: [problem] };
  }
  if (type !== undefined) return writeValue(type, value, new Walk(['result']), limits, 'out');
  const problem = `it is declared to return nothing, but returned ${shownSafely(value)} (declare returns)`;
  return { ok: false, problems: [problem] };
}

export function writeValue(
  type: ValueType,
  value: unknown,
  walk: Walk,
  limits: ValueLimits,
  direction: Direction,
): Written {
  const writer = new ValueWriter(walk, new WriteBudget(limits), direction);
  return attempt(() => writer.write(type, value), walk, limits);
}

function attempt(write: () => WireValue, walk: Walk, limits: ValueLimits): Written {
  try {
    const written = write();
    if (walk.count === 0) return { ok: true, value: written };
  } catch (error) {
    if (error instanceof BudgetExceeded) return describeExcess(error, walk, limits);
    walk.reportThrown('could not be read', error);
  }
  return walk.failure();
}

function describeExcess({ limit, cycle }: BudgetExceeded, { path }: Walk, limits: ValueLimits): Written {
  const at = (depth: number): string => formatPath(path.slice(0, depth + 1));
  if (cycle)
    return { ok: false, problems: [`${at(cycle[1])} is ${at(cycle[0])} again, which makes a cycle`] };
  const problem =
    limit === 'valueBytes'
      ? `${at(0)} is larger than the limit of ${limits.valueBytes} bytes (valueBytes)`
      : `${at(0)} is nested deeper than the limit of ${limits.valueDepth} levels (valueDepth)`;
  return { ok: false, problems: [problem], exceeded: limit };
}

/** What is wrong with a handler's result: its shape and, unlike on an ordinary call, its constraints. */
export async function checkResult(fn: ApiFunction, value: unknown): Promise<string[]> {
  const written = writeResult(fn, value, WIDEST_LIMITS);
  if (!written.ok) return written.problems;
  const walk = new Walk(['result']);
  if (fn.returns !== undefined && fn.binding.kind === 'method')
    checkConstraints(fn.returns, value, walk, 'out');
  await walk.settle();
  return walk.failure().problems;
}
