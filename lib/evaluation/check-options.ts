import type { DefinitionProblem } from '../catalog/definition-error';
import { nearest } from '../catalog/nearest';
import type { Logger, LuaServerOptions } from './options';

type Expectation = readonly [description: string, holds: (value: unknown) => boolean];

const TEXT: Expectation = ['a string', (value) => typeof value === 'string'];
const NAME: Expectation = ['a string that is not empty', (value) => typeof value === 'string' && value !== ''];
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
  logger: ['an object with an error method', (value) => typeof (value as Logger | null)?.error === 'function'],
  prelude: TEXT,
  setup: LIST,
  documentation: LIST,
  timeZone: TEXT,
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
  const valid: Record<string, unknown> = { services: [] };
  for (const name of Object.keys(given).filter((key) => !Object.hasOwn(EXPECTED, key))) {
    const [near] = nearest(name, Object.keys(EXPECTED));
    const fix = near ? `Did you mean ${near}?` : 'Remove it.';
    problems.push({ place: name, message: `is not an option of LuaServer. ${fix}` });
  }
  for (const [name, [description, holds]] of Object.entries(EXPECTED)) {
    const value = given[name as keyof LuaServerOptions];
    if (holds(value)) valid[name] = value;
    else if (value !== undefined || REQUIRED.has(name)) {
      problems.push({ place: name, message: `must be ${description}.` });
    }
  }
  return { options: valid as unknown as LuaServerOptions, problems };
}
