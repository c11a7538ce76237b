import { constants } from 'node:buffer';
import type { Limits } from './limits';
import type { GuestMessage } from './protocol';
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
export function parseGuestMessage(body: Buffer, limits: Limits): GuestMessage {
  const message: unknown = JSON.parse(body.toString());
  if (!isFields(message) || !isMessage(message, limits.valueDepth)) throw new Error('a malformed message');
  return message as GuestMessage;
}

function isMessage(message: Fields, depth: number): boolean {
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
        areValues(message.args, depth) &&
        (message.exceeded === undefined || isValueLimit(message.exceeded))
      );
    case 'aborted':
      return isCount(message.id) && isText(message.message) && isCountIfGiven(message.line);
    case 'record-as-list':
      return isText(message.field) && isCountIfGiven(message.line);
    case 'done':
      return isFields(message.outcome) && isOutcome(message.outcome, depth);
    default:
      return false;
  }
}

function isOutcome(outcome: Fields, depth: number): boolean {
  switch (outcome.kind) {
    case 'returned':
      return areValues(outcome.values, depth) && (outcome.uses === undefined || areTexts(outcome.uses));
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

function areValues(values: unknown, depth: number): boolean {
  return Array.isArray(values) && values.every((value) => isValue(value, depth));
}

function isValue(value: unknown, depth: number): boolean {
  // JSON.parse reads 1e999 as infinity.
  if (typeof value === 'number') return Number.isFinite(value);
  if (!isFields(value)) return true;
  if (Array.isArray(value)) return depth > 0 && areValues(value, depth - 1);
  if (MARK in value) return isWellFormedMark(value);
  if (depth === 0) return false;
  for (const key in value) {
    if (!isValue(value[key], depth - 1)) return false;
  }
  return true;
}

function isWellFormedMark(mark: Fields): boolean {
  if (!Object.values(mark).every(isText)) return false;
  const kind = mark[MARK];
  return kind === 'nil' || (kind === 'bytes' && 'base64' in mark) || (kind === 'refused' && 'what' in mark);
}

const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isText = (value: unknown): boolean => typeof value === 'string';
const areTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isCountIfGiven = (value: unknown): boolean => value === undefined || isCount(value);
const isValueLimit = (value: unknown): boolean => value === 'valueBytes' || value === 'valueDepth';
