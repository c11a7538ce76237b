import type { Checked } from '../catalog/binding';
import { isMark, MARK, unescapeKey, type WireValue } from '../sandbox/wire-value';
import { shown } from './describe-values';
import { mustBut } from './problems';
import { bytesOf } from './scalars';
import { setKey, type Table } from './value-forms';
import { Walk } from './walk';

/** Above every allowed `valueDepth`, and below what the stack holds, whatever a sandbox sends. */
const DEEPEST = 512;

/** A script's value as plain JSON. nil as a whole gives `undefined`. */
export function readJson(
  value: WireValue,
  path: string,
  options: { replaceInvalidText?: boolean } = {},
): Checked<unknown> {
  if (isMark(value) && value[MARK] === 'nil') return { ok: true, value: undefined };
  const walk = new Walk([path]);
  const json = readJsonValue(value, walk, options.replaceInvalidText);
  return walk.count === 0 ? { ok: true, value: json } : walk.failure();
}

export function readJsonValue(value: unknown, walk: Walk, replaceInvalidText = false): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (isMark(value)) {
    const text = replaceInvalidText ? bytesOf(value)?.toString() : undefined;
    if (text === undefined) walk.report((at) => mustBut(at, 'be a JSON value', shown(value)));
    return text;
  }
  if (isTooDeep(walk)) return undefined;
  const { path } = walk;
  const last = path.push(0) - 1;
  const copy = Array.isArray(value) ? [] : {};
  if (Array.isArray(copy)) {
    for (const [index, item] of (value as unknown[]).entries()) {
      path[last] = index;
      copy.push(readJsonValue(item, walk, replaceInvalidText));
    }
  } else {
    for (const wireKey of Object.keys(value)) {
      const key = unescapeKey(wireKey);
      path[last] = key;
      setKey(copy, key, readJsonValue((value as Table)[wireKey], walk, replaceInvalidText));
    }
  }
  path.pop();
  return copy;
}

export function isTooDeep(walk: Walk): boolean {
  if (walk.path.length <= DEEPEST) return false;
  walk.report((at) => `${at} is nested too deeply`);
  return true;
}
