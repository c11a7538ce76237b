const { execFileSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Dice } = require('./dice');

const KINDS = Object.entries({
  ...require('./numbers'),
  ...require('./strings'),
  ...require('./tables'),
  ...require('./control'),
});
const DRIVER = readFileSync(join(__dirname, 'driver.lua'), 'utf8');

/** Program number `index` of a seed, whatever the count. */
function generate(seed, index) {
  const [kind, make] = KINDS[index % KINDS.length];
  return { kind, code: make(new Dice(Math.imul(seed, 0x85ebca6b) ^ Math.imul(index, 0xc2b2ae35))) };
}

function scriptFor(programs) {
  return DRIVER + programs.map(({ code }) => `run([====[${code} ]====])\n`).join('');
}

function runReal(executable, script) {
  const env = { PATH: process.env.PATH, TZ: 'UTC' };
  return execFileSync(executable, ['-'], { input: script, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
}

/** `same`, `different`, or `undecided` where the two versions of real Lua disagree. */
function judge(ours, lua53, lua54) {
  const failed = (outcome) => outcome.startsWith('false ');
  if (lua53 !== lua54 && !(failed(lua53) && failed(lua54))) return 'undecided';
  // Where only the wording of an error differs between the versions, any error will do.
  return ours === lua53 || (lua53 !== lua54 && failed(ours)) ? 'same' : 'different';
}

/** Runs the programs on all three. `evaluate` takes a script and resolves to what it printed. */
async function compare(programs, evaluate) {
  const script = scriptFor(programs);
  const outputs = [await evaluate(script), runReal('lua5.3', script), runReal('lua5.4', script)];
  const [ours, lua53, lua54] = outputs.map((output) => output.split('\n'));
  return programs.map((program, index) => {
    const outcomes = { ours: ours[index] ?? '(nothing)', real: lua53[index] };
    return {
      ...program,
      ...outcomes,
      verdict: judge(outcomes.ours, lua53[index], lua54[index]),
    };
  });
}

module.exports = { compare, generate, runReal };
