import cases from '../cases/runaways.json';

const TIME = /timeoutMs/;
const MEMORY = /memoryMb/;
/** On a slow or loaded machine, the clock can win the race. */
const MEMORY_OR_TIME = /memoryMb|timeoutMs/;

const CAUSES: Record<string, RegExp> = {
  'table-growth': MEMORY_OR_TIME,
  'nested-table-growth': MEMORY_OR_TIME,
  'string-doubling': MEMORY,
  'huge-rep': MEMORY,
  'huge-concat': MEMORY,
  'doubling-in-pcall': MEMORY,
  'endless-recursion': /stack overflow|memoryMb|timeoutMs/,
  'index-recursion': /stack overflow/,
  'call-flood': /maxCalls|timeoutMs/,
  'cyclic-argument': /cycle/,
  'deep-argument': /valueDepth/,
  'deep-json': /depth limit/,
};

const FURTHER: [name: string, code: string, cause: RegExp][] = [
  ['shared-argument', 'local t = {} for i = 1, 60 do t = {t, t} end echo(t)', /valueBytes/],
  ['shared-result', 'local t = {} for i = 1, 60 do t = {t, t} end return t', /valueBytes/],
  ['shared-json', 'local t = {} for i = 1, 60 do t = {t, t} end pcall(json.encode, t)', MEMORY],
  ['escaped-argument', 'echo(("\\0"):rep(3e7))', /valueBytes/],
  ['escaped-json', 'json.encode(("\\0"):rep(5e7))', MEMORY_OR_TIME],
  ['wide-json', 'json.decode("[" .. ("{},"):rep(1e7) .. "{}]")', MEMORY_OR_TIME],
  ['escapes-in-json', `json.decode('["' .. ("\\\\n"):rep(3e7) .. '", ')`, /memoryMb|timeoutMs|json.decode/],
  [
    'late-strings',
    'local function big(c) local s = c for i = 1, 20 do s = s .. s end return s:rep(2) end local a, b, c = big("x"), big("x"), big("y") for i = 1, 3 do a, b, c = a .. a .. a, b .. b .. b, c .. c .. c end a, b, c = a .. a, b .. b, c .. c return c:byte(1), a == b, #(a .. b)',
    MEMORY_OR_TIME,
  ],
  ['many-strings', 'local t = {} for i = 1, 1e9 do t[i] = (i .. "x"):rep(500):upper() end', MEMORY_OR_TIME],
  ['many-keys', 'local t = {} for i = 1, 1e9 do t["k" .. i] = i end', MEMORY_OR_TIME],
  ['many-closures', 'local f while true do local g = f f = function() return g end end', MEMORY_OR_TIME],
  ['many-coroutines', 'local t = {} for i = 1, 1e9 do t[i] = coroutine.create(print) end', MEMORY_OR_TIME],
  ['growing-string', 'local s = "" while true do s = s .. "x" end', MEMORY_OR_TIME],
  ['kept-results', 'local t, s = {}, ("x"):rep(1e7) for i = 1, 999 do t[i] = echo(s) end', MEMORY_OR_TIME],
  ['huge-prints', 'local s = ("é"):rep(2e7) while true do print(s, s, s, s, s, s, s, s) end', MEMORY_OR_TIME],
  ['huge-chunk', 'load("return {" .. ("{},"):rep(1e7) .. "}")', MEMORY_OR_TIME],
  [
    'many-tasks',
    'local t = {} for i = 1, 1e6 do t[i] = i end parallel_map(t, hang, {limit = 1e6})',
    /maxCalls|memoryMb|timeoutMs/,
  ],
  ['task-recursion', 'local function f() parallel({f}) end f()', /stack overflow/],
  ['loop-in-task', 'parallel({hang, function() while true do end end})', TIME],
  ['loop-in-error-value', 'error(setmetatable({}, {__tostring = function() while true do end end}))', TIME],
];

export const RUNAWAY_LIMITS = { timeoutMs: 1000, memoryMb: 128 };

/** Scripts that must end as an error, each with what its message must name. */
export const RUNAWAYS = [
  ...cases.map(({ name, code }) => ({ name, code, cause: CAUSES[name] ?? TIME })),
  ...FURTHER.map(([name, code, cause]) => ({ name, code, cause })),
];
