import { complain, type Site } from '../../catalog/definition-error';
import { EFFECT, optionKind, readOptions, STRING, TEXT, TEXTS } from '../../catalog/option-checker';
import { isSchemaObject } from '../schema/document/keywords';

/** The longest delay that a timer takes. */
export const LONGEST_MS = 2 ** 31 - 1;

const tableOf = (accepts: (value: unknown, key: string) => boolean) => (table: unknown) =>
  isSchemaObject(table) &&
  !(Symbol.iterator in table) &&
  Object.entries(table).every(([key, value]) => accepts(value, key));

function isHeader(value: unknown, name: string): boolean {
  try {
    return typeof value === 'string' && new Headers([[name, value]]).has(name);
  } catch {
    return false;
  }
}

const MOUNT = {
  namespace: TEXT,
  description: TEXT,
  tools: TEXTS,
  effects: optionKind(`an object whose values are ${EFFECT.expected}`, tableOf(EFFECT.accepts)),
  names: optionKind('an object whose values are names', tableOf(TEXT.accepts)),
  scopes: TEXTS,
  startTimeoutMs: optionKind(
    `a number of milliseconds from 1 to ${LONGEST_MS}`,
    (value) => typeof value === 'number' && value >= 1 && value <= LONGEST_MS,
  ),
};

const COMMAND = {
  command: TEXT,
  args: optionKind('a list of strings', (value) => Array.isArray(value) && value.every(STRING.accepts)),
  env: optionKind(
    'an object whose values are strings',
    tableOf((value) => value === undefined || STRING.accepts(value)),
  ),
  cwd: TEXT,
};

const ADDRESS = {
  url: optionKind(
    'a URL that starts with http:// or https://',
    (value) => URL.canParse(String(value)) && /^https?:$/.test(new URL(String(value)).protocol),
  ),
  headers: optionKind('an object of header names and one-line values', tableOf(isHeader)),
};

/** Reports the mistakes in an `McpService`'s options. */
export function checkMcpOptions(site: Site, given: unknown): void {
  readOptions(site, 'its constructor', given, { ...MOUNT, ...COMMAND, ...ADDRESS });
  if (isSchemaObject(given)) {
    const [local, remote] = [COMMAND, ADDRESS].map((kinds) =>
      Object.keys(kinds).find((name) => given[name] !== undefined),
    );
    if (given.namespace === undefined)
      complain(site, 'has no namespace. Give the name of a Lua table for its tools.');
    if (local && remote)
      complain(site, `has both ${local} and ${remote}. Give the options of a command or of a url.`);
    else if ((given.command ?? given.url) === undefined)
      complain(site, 'has no server. Give a command or a url.');
  }
}
