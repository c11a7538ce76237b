import {
  argument,
  type Closure,
  type LuaState,
  raise,
  spend,
  Table,
  toText,
  typeName,
  type Value,
  WholeFloat,
} from '../../lua';
import { NULL } from '../values/null';
import type { Scheduler } from './scheduler';

/** Enough to hide the latency of most lists, without a thousand calls hitting a service at once. */
const DEFAULT_LIMIT = 64;

const USAGES = {
  parallel: 'parallel({ function() return f(1) end, function() return g(2) end })',
  parallel_map: 'parallel_map(list, function(item) return f(item) end, { limit = 8 })',
};

type Caller = keyof typeof USAGES;

/** `parallel(functions, options?)`. A table of named functions gives its results under the same names. */
export function parallel(L: LuaState, scheduler: Scheduler): number {
  const functions = tableOf(L, 'parallel', 'a list of functions');
  const keys: Value[] = [];
  const jobs: Value[][] = [];
  functions.forEach((task, key) => {
    if (typeName(task) !== 'function')
      refuse(L, 'parallel', `every item must be a function, got ${typeName(task)}`);
    spend(1);
    keys.push(key);
    jobs.push([task]);
  });
  const isList = functions.sequenceLength() >= 0;
  return scheduler.runAll(
    L,
    jobs,
    limitOf(L, 'parallel', 2),
    isList ? toList : (results) => toRecord(keys, results),
  );
}

/** `parallel_map(list, fn, options?)`. */
export function parallelMap(L: LuaState, scheduler: Scheduler): number {
  const list = tableOf(L, 'parallel_map', 'a list');
  const length = list.sequenceLength();
  if (length < 0) refuse(L, 'parallel_map', 'argument 1 must be a list, got a table with names or gaps');
  const mapper = argument(L, 2);
  if (typeName(mapper) !== 'function')
    refuse(L, 'parallel_map', `argument 2 must be a function, got ${typeName(mapper)}`);
  // An API function, or one that passes `...` on to it, would take the index for an argument of its own.
  const wantsIndex = ((mapper as Partial<Closure>).p?.numparams ?? 0) > 1;
  const jobs: Value[][] = [];
  list.forEach((item, index) => {
    spend(1);
    jobs.push(wantsIndex ? [mapper, item, index] : [mapper, item]);
  });
  return scheduler.runAll(L, jobs, limitOf(L, 'parallel_map', 3), toList);
}

function tableOf(L: LuaState, caller: Caller, expected: string): Table {
  const table = argument(L, 1);
  return table instanceof Table
    ? table
    : refuse(L, caller, `argument 1 must be ${expected}, got ${typeName(table)}`);
}

function limitOf(L: LuaState, caller: Caller, position: number): number {
  const options = argument(L, position);
  if (options === undefined) return DEFAULT_LIMIT;
  if (!(options instanceof Table)) {
    return refuse(L, caller, `argument ${position} must be a table of options, got ${typeName(options)}`);
  }
  options.forEach((_, key) => {
    const name = typeof key === 'string' ? toText(key) : `with a ${typeName(key)} key`;
    if (key !== 'limit') refuse(L, caller, `unknown option ${name}; the only one is limit`);
  });
  const given = options.getField('limit') ?? DEFAULT_LIMIT;
  const limit = given instanceof WholeFloat ? given.value : typeof given === 'bigint' ? Number(given) : given;
  const isValid = typeof limit === 'number' && limit >= 1 && Math.floor(limit) === limit;
  return isValid ? limit : refuse(L, caller, 'limit must be a whole number of at least 1');
}

function refuse(L: LuaState, caller: Caller, problem: string): never {
  return raise(L, `${caller}: ${problem}\nusage: ${USAGES[caller]}`);
}

/** As in any list from the API, `json.null` stands for nil so that the length survives. */
function toList(results: Value[]): Table {
  return results.length === 0 ? new Table() : Table.list(results.map((result) => result ?? NULL));
}

function toRecord(keys: Value[], results: Value[]): Table {
  const record = new Table();
  record.isObject = true;
  keys.forEach((key, index) => record.set(key, results[index]));
  return record;
}
