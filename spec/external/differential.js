// Runs generated programs in a sandbox and in real Lua 5.3 and 5.4, and fails if the sandbox gives another
// answer where those two agree. It also checks the case files against both. Needs lua5.3 and lua5.4 on the PATH.
// Usage: node spec/external/differential.js [--seed N] [--count N]
require('../../scripts/build');
const assert = require('node:assert/strict');
const { parseArgs } = require('node:util');
const { LuaServer } = require('../../dist');
const { compare, generate, runReal } = require('./differential/compare');

const BATCH = 1000;
const MOST_SHOWN = 20;

function readOptions() {
  const options = { seed: { type: 'string', default: '1' }, count: { type: 'string', default: '80000' } };
  const { seed, count } = parseArgs({ options }).values;
  assert.match(seed, /^\d+$/, '--seed takes a whole number');
  assert.match(count, /^[1-9]\d*$/, '--count takes a positive whole number');
  return { seed: Number(seed), count: Number(count) };
}

/** Proves that the comparison can fail, with programs whose answers are known to differ. */
async function checkSensitivity(evaluate) {
  const programs = [
    { kind: 'arithmetic', code: 'return io == nil' },
    { kind: 'arithmetic', code: 'return #string.dump(function() end) > 0' },
    { kind: 'bits', code: 'return 1 << 60' },
  ];
  const verdicts = (await compare(programs, evaluate)).map(({ verdict }) => verdict);
  assert.deepEqual(verdicts, ['different', 'different', 'same']);
}

/** The case files give what real Lua prints, and the specs hold the sandbox to that. */
function checkCases() {
  const cases = ['answers', 'integers'].flatMap((file) => require(`../cases/${file}.json`));
  for (const { name, code, output } of cases) {
    for (const lua of ['lua5.3', 'lua5.4']) assert.equal(runReal(lua, code), output, `${name} on ${lua}`);
  }
  console.log(`${cases.length} cases print in real Lua what their files say.`);
}

async function main(server) {
  const { seed, count } = readOptions();
  const evaluate = async (script) => {
    const result = await server.evaluate(script);
    assert.ok(result.ok, result.error?.message);
    return result.output;
  };
  checkCases();
  await checkSensitivity(evaluate);
  const tally = { same: 0, undecided: 0, different: 0 };
  for (let first = 0; first < count; first += BATCH) {
    const length = Math.min(BATCH, count - first);
    const programs = Array.from({ length }, (_, index) => generate(seed, first + index));
    for (const { verdict, kind, code, ours, real } of await compare(programs, evaluate)) {
      if (++tally[verdict] > MOST_SHOWN || verdict !== 'different') continue;
      console.log(`${kind}: ${code}\n  here: ${ours}\n  real: ${real}`);
    }
  }
  console.log(
    `${count} programs from seed ${seed}: ${tally.same} as in real Lua, ` +
      `${tally.undecided} on which 5.3 and 5.4 disagree, ${tally.different} different.`,
  );
  if (tally.different > 0) process.exitCode = 1;
}

const limits = { outputChars: 2 ** 24, timeoutMs: 300_000 };
const server = new LuaServer({ name: 'differential', version: '1.0.0', services: [], limits });
main(server).finally(() => server.close());
