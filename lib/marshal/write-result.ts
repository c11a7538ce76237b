import type { ValueLimits, Written } from '../catalog/binding';
import type { ApiFunction } from '../catalog/model';
import type { JsonPieces } from '../slices/json-text';
import type { Work } from '../slices/work';
import { formatPath, Walk } from './walk';
import { BudgetExceeded } from './write-budget';

/** The most that any server can be configured to allow. */
export const WIDEST_LIMITS: ValueLimits = { valueBytes: 256 * 1024 * 1024, valueDepth: 500 };

/** Runs a writer, and turns what it reported or threw into problems. */
export function* attemptWrite(write: Work<JsonPieces>, walk: Walk, limits: ValueLimits): Work<Written> {
  try {
    const written = yield* write;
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
export function* checkResult(fn: ApiFunction, value: unknown): Work<string[]> {
  const written = yield* fn.binding.writeResult(value, WIDEST_LIMITS);
  if (!written.ok) return written.problems;
  return fn.binding.checkConstraints ? yield* fn.binding.checkConstraints(value) : [];
}
