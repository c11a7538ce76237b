import { constants } from 'node:buffer';
import { WideTable } from '../slices/containers';
import { parseJson } from '../slices/parse-json';
import { type Work, shouldPause } from '../slices/work';
import type { Limits } from './limits';
import type { GuestMessage } from './protocol';
import { areSuspects } from './suspects';
import { MARK } from './wire-value';

type Fields = Record<string, unknown>;

/** Room for what surrounds a value, and for the lists of names in some outcomes. */
const ENVELOPE_BYTES = 4 * 1024 * 1024;
const BASE64_GROWTH = 4 / 3;
const LONGEST_JSON_ESCAPE = 6;

/** The largest frame that an honest guest sends under these limits. */
export function maxFrameBytes(limits: Limits): number {
  const content = Math.max(limits.valueBytes * BASE64_GROWTH, limits.outputChars * LONGEST_JSON_ESCAPE);
  return Math.min(Math.ceil(content) + ENVELOPE_BYTES, constants.MAX_STRING_LENGTH);
}

/** Reads a frame from a guest, and throws unless it has the shape that the protocol gives it. */
export function* parseGuestMessage(body: Buffer, limits: Limits): Work<GuestMessage> {
  const parsed = yield* parseJson(body);
  if (isFields(parsed) && isMessage(parsed)) {
    const message = parsed as GuestMessage;
    const values = valuesIn(message);
    if (message.type === 'done' && Array.isArray(values))
      Object.defineProperty(message.outcome, 'json', { value: () => returnedJson(body, values.length) });
    if (values === undefined || (yield* holdsValues(values, limits.valueDepth))) return message;
  }
  throw new Error('a malformed message');
}

/** The values come last in their message. */
function returnedJson(body: Buffer, count: number): Buffer {
  const list = body.subarray(body.indexOf('"values":') + '"values":'.length, body.lastIndexOf(']') + 1);
  return count === 1 ? list.subarray(1, -1) : list;
}

function valuesIn(message: GuestMessage): object | undefined {
  if (message.type === 'call') return message.args;
  return message.type === 'done' && message.outcome.kind === 'returned' ? message.outcome.values : undefined;
}

function isMessage(message: Fields): boolean {
  switch (message.type) {
    case 'ready':
      return true;
    case 'print':
      return isText(message.text) && isCount(message.skipped);
    case 'call':
      return (
        isCount(message.id) &&
        isText(message.name) &&
        isCountIfGiven(message.line) &&
        isCountIfGiven(message.after) &&
        Array.isArray(message.args) &&
        (message.exceeded === undefined || isValueLimit(message.exceeded))
      );
    case 'aborted':
      return isCount(message.id) && isText(message.message) && isCountIfGiven(message.line);
    case 'suspects':
      return areSuspects(message.suspects);
    case 'done':
      return isFields(message.outcome) && isOutcome(message.outcome);
    default:
      return false;
  }
}

function isOutcome(outcome: Fields): boolean {
  switch (outcome.kind) {
    case 'returned':
      return Array.isArray(outcome.values) && (outcome.uses === undefined || areTexts(outcome.uses));
    case 'syntax':
    case 'runtime':
    case 'setup':
      return isText(outcome.message) && isCountIfGiven(outcome.line) && isCountIfGiven(outcome.origin);
    case 'unknown-function':
      return isText(outcome.name) && isCount(outcome.line) && areTexts(outcome.known);
    case 'exceeded':
      return isValueLimit(outcome.limit);
    case 'memory':
      return isCountIfGiven(outcome.line);
    default:
      return false;
  }
}

/** Whether all that is in a list or table is a wire value, nested at most `depth` levels. */
function* holdsValues(container: object, depth: number): Work<boolean> {
  if (container instanceof WideTable) {
    for (const part of container.parts) if (MARK in part || !(yield* holdsValues(part, depth))) return false;
    return true;
  }
  const items: unknown[] = Array.isArray(container) ? container : Object.values(container);
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    // JSON.parse reads 1e999 as infinity.
    if (typeof item === 'number' && !Number.isFinite(item)) return false;
    if (isFields(item)) {
      const isSound =
        MARK in item ? isWellFormedMark(item) : depth > 0 && (yield* holdsValues(item, depth - 1));
      if (!isSound) return false;
    }
    if (shouldPause()) yield;
  }
  return true;
}

function isWellFormedMark(mark: Fields): boolean {
  if (!Object.values(mark).every(isText)) return false;
  const kind = mark[MARK];
  if (kind === 'integer') return /^-?[1-9]\d{15,18}$/.test(String(mark.digits));
  return kind === 'nil' || (kind === 'bytes' && 'base64' in mark) || (kind === 'refused' && 'what' in mark);
}

const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isText = (value: unknown): boolean => typeof value === 'string';
const areTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isCountIfGiven = (value: unknown): boolean => value === undefined || isCount(value);
const isValueLimit = (value: unknown): boolean => value === 'valueBytes' || value === 'valueDepth';
