// A request to a checker is three lines of JSON: the time limit in milliseconds, the task and the value.
// A checker writes an empty line once it has started, and then one line for each request.
import type { Readable } from 'node:stream';

export const CHECKER_FD = 3;

export type Task =
  /** The value is a list of strings, and the result says of each whether it matches. */
  | { readonly kind: 'pattern'; readonly source: string; readonly flags: string }
  /** The value is a string, and the result is that of {@link isJsonText}. */
  | { readonly kind: 'json' }
  /** The value is in the form that goes to a sandbox, and the result lists its errors. */
  | {
      readonly kind: 'schema';
      readonly units: readonly unknown[];
      readonly dialect: string;
      readonly allErrors: boolean;
    };

/** One line of JSON. It has neither field when the time ran out. */
export interface Answer {
  readonly result?: unknown;
  readonly error?: string;
}

/** What `@IsJSON` asks for: the JSON of an object or a list. */
export function isJsonText(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null;
  } catch {
    return false;
  }
}

export function onLines(stream: Readable, onLine: (line: string) => void): void {
  let start = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = start + lines[0];
    start = lines.pop() ?? '';
    lines.forEach((line) => onLine(line));
  });
}
