import type { Runtime } from '../server/runtime';

/** No request to this server has more than a few dozen. The SDK copies and checks each one several times. */
const MOST_VALUES = 10_000;

export const TOO_MANY_VALUES = `The message has more than ${MOST_VALUES} values. Put data in the script's text.`;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, OPEN_TABLE] = Buffer.from('"\\,[{');

/** The largest message that can hold a script within `codeBytes`: JSON spends up to six bytes on one. */
export function messageBytes(runtime: Runtime): number {
  return runtime.limits.codeBytes * 6 + 64 * 1024;
}

export function tooLargeText(maxBytes: number): string {
  return `The message is past the limit of ${maxBytes} bytes, which follows from codeBytes. Send a shorter script.`;
}

/** Long strings are quick to parse, but a million small values would stall the server for seconds. */
export function hasTooManyValues(json: Buffer): boolean {
  if (json.length <= MOST_VALUES) return false;
  let count = 0;
  for (let at = 0; at < json.length && count <= MOST_VALUES; at++) {
    const byte = json[at];
    if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_TABLE) count++;
    else if (byte === QUOTE)
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
  }
  return count > MOST_VALUES;
}
