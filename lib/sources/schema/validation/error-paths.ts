// Ajv escapes a key anew for each error and each reference below it, even in a branch of a union that does not count.
// For a long key that takes seconds and gigabytes, so here a key is escaped once, and a long one is only named.
import type * as Crypto from 'node:crypto';
import type * as Codegen from 'ajv/dist/compile/codegen';
import type * as Util from 'ajv/dist/compile/util';
import type AjvCore from 'ajv/dist/core';
import { keysOf } from '../../../slices/containers';
import { shouldPause, stepsFor, type Work } from '../../../slices/work';
import { pointerKeys } from '../document/definitions';

const LONG_KEY = 200;
/** No escaped key starts with this. */
const DIGEST = '~2';

/** By their keys, for the value that is being validated. */
const steps = new Map<string, string>();

function stepFor(key: string): string {
  if (key.length <= LONG_KEY && !key.includes('/') && !key.includes('~')) return key;
  let step = steps.get(key);
  if (step === undefined) {
    step = key.length > LONG_KEY ? digestOf(key) : key.replaceAll('~', '~0').replaceAll('/', '~1');
    steps.set(key, step);
  }
  return step;
}

function digestOf(key: string): string {
  return DIGEST + (require('node:crypto') as typeof Crypto).createHash('sha256').update(key).digest('hex');
}

/** Call it after each validation, so that no key outlives its value. */
export function forgetKeys(): void {
  if (steps.size > 0) steps.clear();
}

/** Compiles a schema whose errors have short paths, which a {@link PathReader} can follow. */
export function compileWithShortPaths(ajv: AjvCore, schema: object): ReturnType<AjvCore['compile']> {
  const { _, Name } = require('ajv/dist/compile/codegen') as typeof Codegen;
  const util = require('ajv/dist/compile/util') as typeof Util;
  const { getErrorPath } = util;
  // Ajv has no option for this but `code.process`, with which it would paste a schema's `$id` into its code.
  util.getErrorPath = (key, type, ...rest) =>
    key instanceof Name && type !== util.Type.Num
      ? _`"/" + self.stepFor(${key})`
      : getErrorPath(key, type, ...rest);
  try {
    return Object.assign(ajv, { stepFor }).compile(schema);
  } finally {
    util.getErrorPath = getErrorPath;
  }
}

/** Finds the keys that the steps of errors' paths stand for, within one value. */
export class PathReader {
  private readonly longKeys = new Map<object, Map<string, string>>();

  *keyOf(table: object, step: string): Work<string> {
    if (!step.startsWith(DIGEST)) return pointerKeys(`/${step}`)[0] as string;
    let keys = this.longKeys.get(table);
    if (keys === undefined) {
      this.longKeys.set(table, (keys = new Map<string, string>()));
      for (const key of keysOf(table)) {
        if (key.length > LONG_KEY) keys.set(digestOf(key), key);
        if (shouldPause(stepsFor(key))) yield;
      }
    }
    return keys.get(step) ?? step;
  }
}
