import {
  anyArgument,
  argument,
  argumentCount,
  fields,
  type FieldSource,
  fromText,
  globalsOf,
  type LuaState,
  type NativeFunction,
  push,
  raise,
  raiseValue,
  stringArgument,
  Table,
  toText,
  typeName,
  type Value,
} from '../../lua';
import { createState, librariesOf, LIBRARY_NAMES } from '../../lua/libraries';
import type { Host } from '../host';
import { decodeJson, decodeWire } from '../values/decode';
import { encodeJson } from '../values/encode';
import { inspect } from '../values/inspect';
import { NULL } from '../values/null';
import { parallel, parallelMap } from './parallel';

const MODULES = [...LIBRARY_NAMES, 'json'].sort();

const standardError = globalsOf(createState()).getField('error') as NativeFunction;

const jsonFields = fields({
  encode: (L) => push(L, encodeJson(anyArgument(L, 1), 'json.encode')),
  decode(L) {
    const text = argument(L, 1);
    if (typeof text === 'string') return push(L, decodeJson(text));
    const hint = text instanceof Table ? ' (API results are tables already)' : '';
    return raise(L, `json.decode: expected a string, got ${typeName(text)}${hint}`);
  },
  null: NULL,
});

const BUILT_INS = new Map<string, (L: LuaState, host: Host) => number>([
  ['print', print],
  ['error', error],
  ['require', requireModule],
  ['parallel', (L, host) => parallel(L, host.scheduler)],
  ['parallel_map', (L, host) => parallelMap(L, host.scheduler)],
]);

/** What a state has beyond the standard libraries: the built-ins and the API. */
export function hostGlobals(host: Host): FieldSource {
  const apiGlobals = host.api.asGlobals((name) => (L) => callApi(L, host, name));
  return {
    get(name) {
      const builtIn = BUILT_INS.get(name);
      if (builtIn) return (L) => builtIn(L, host);
      return name === 'json' ? moduleOf(host.state, name) : apiGlobals.get(name);
    },
    names: () => [...BUILT_INS.keys(), 'json', ...apiGlobals.names()],
  };
}

export function argumentsOf(L: LuaState): Value[] {
  const values: Value[] = [];
  for (let position = 1; position <= argumentCount(L); position++) values.push(argument(L, position));
  return values;
}

function callApi(L: LuaState, host: Host, name: string): number {
  const args = argumentsOf(L);
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  const line = host.lines.current(L);
  host.output.flush();
  const call = host.calls.start(name, args, line);
  return host.scheduler.wait(L, call, () => {
    if (call.error === undefined) return call.payload ? push(L, decodeWire(call.payload)) : 0;
    const message = fromText(call.error);
    host.lines.noteError(message, line);
    return raiseValue(L, message);
  });
}

function print(L: LuaState, host: Host): number {
  const texts = argumentsOf(L).map((value) => inspect(L, value, host.limits.outputChars));
  host.output.writeLine(texts);
  return 0;
}

function error(L: LuaState, host: Host): number {
  const value = argument(L, 1);
  const getsPosition = typeof value === 'string' && argument(L, 2) !== 0;
  if (!getsPosition) host.lines.noteError(value, host.lines.current(L));
  return standardError(L);
}

function requireModule(L: LuaState): number {
  const name = stringArgument(L, 1);
  if (MODULES.includes(name)) return push(L, moduleOf(L, name));
  const available = `The sandbox has only ${MODULES.join(', ')}; these and the API functions are globals already.`;
  return raise(L, `module '${toText(name)}' not found. ${available}`);
}

function moduleOf(L: LuaState, name: string): Value {
  const modules = librariesOf(L);
  if (name === 'json' && !modules.getField(name)) modules.set(name, Table.lazy(jsonFields));
  return modules.getField(name);
}
