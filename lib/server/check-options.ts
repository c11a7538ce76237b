import type { DefinitionProblem } from '../catalog/definition-error';
import type { HttpOptions, Logger, LuaServerOptions } from '../evaluation/options';
import { nearest } from '../text/nearest';

type Expectation = readonly [description: string, holds: (value: unknown) => boolean];

const TEXT: Expectation = ['a string', (value) => typeof value === 'string'];
const NAME: Expectation = [
  'a string that is not empty',
  (value) => typeof value === 'string' && value !== '',
];
const FLAG: Expectation = ['true or false', (value) => typeof value === 'boolean'];
const LIST: Expectation = ['an array', Array.isArray];
const OBJECT: Expectation = ['an object', (value) => typeof value === 'object' && value !== null];
const FUNCTION: Expectation = ['a function', (value) => typeof value === 'function'];

const EXPECTED: Record<keyof LuaServerOptions, Expectation> = {
  name: NAME,
  version: NAME,
  description: TEXT,
  services: LIST,
  help: TEXT,
  limits: OBJECT,
  readOnly: FLAG,
  maskErrors: FLAG,
  approve: FUNCTION,
  aroundCall: FUNCTION,
  onEvaluation: FUNCTION,
  logger: [
    'an object with an error method',
    (value) => typeof (value as Logger | null)?.error === 'function',
  ],
  prelude: TEXT,
  setup: LIST,
  documentation: LIST,
  timeZone: TEXT,
  nodePath: NAME,
  authenticate: FUNCTION,
  http: OBJECT,
};

const whole = (min: number): Expectation => [
  `a whole number from ${min} to ${2 ** 31 - 1}`,
  (value) => Number.isInteger(value) && (value as number) >= min && (value as number) < 2 ** 31,
];
const each = (description: string, holds: (text: string) => boolean): Expectation => [
  `an array of ${description}`,
  (value) => Array.isArray(value) && value.every((item) => typeof item === 'string' && holds(item)),
];

const EXPECTED_HTTP: Record<keyof HttpOptions, Expectation> = {
  stateless: FLAG,
  allowedHosts: each('host names with no scheme, port or wildcard', (host) =>
    /^([\w.-]+|\[[\da-f:]+\])$/i.test(host),
  ),
  allowedOrigins: each('origins such as "https://app.example.com"', (origin) =>
    /^[\w+-]+:\/\/[^/*\s]+\/?$/.test(origin),
  ),
  allowUnauthenticated: FLAG,
  resourceMetadataUrl: ['a URL', (value) => typeof value === 'string' && URL.canParse(value)],
  maxSessions: whole(1),
  sessionIdleMs: whole(1),
  shutdownMs: whole(0),
};

const REQUIRED = new Set(['name', 'version', 'services']);

/**
 * Checks what the compiler would, for authors who only transpile: a misspelt `readOnly` must not
 * leave a server open. Returns the options without those that are of the wrong type.
 */
export function checkOptions(given: LuaServerOptions): {
  options: LuaServerOptions;
  problems: DefinitionProblem[];
} {
  const problems: DefinitionProblem[] = [];
  const valid = validEntries(given, EXPECTED, '', problems);
  validEntries(valid.http ?? {}, EXPECTED_HTTP, 'http.', problems);
  return { options: { services: [], ...valid } as unknown as LuaServerOptions, problems };
}

function validEntries(
  given: object,
  expected: Record<string, Expectation>,
  prefix: string,
  problems: DefinitionProblem[],
): Record<string, unknown> {
  for (const name of Object.keys(given).filter((key) => !Object.hasOwn(expected, key))) {
    const [near] = nearest(name, Object.keys(expected));
    const fix = near ? `Did you mean ${near}?` : 'Remove it.';
    problems.push({ place: prefix + name, message: `is not an option of LuaServer. ${fix}` });
  }
  const valid: Record<string, unknown> = {};
  for (const [name, [description, holds]] of Object.entries(expected)) {
    const value = (given as Record<string, unknown>)[name];
    if (holds(value)) valid[name] = value;
    else if (value !== undefined || REQUIRED.has(prefix + name)) {
      problems.push({ place: prefix + name, message: `must be ${description}.` });
    }
  }
  return valid;
}
