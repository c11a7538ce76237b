// A server process for specs to kill. It runs the script in its argument, copies what that prints, and then
// writes how it ended. On SIGINT or SIGTERM it drains: it answers the script's call and lets it finish.
const { resolveLimits } = require('../../dist/server/resolve-limits');
const { SandboxPool } = require('../../dist/sandbox/pool/sandbox-pool');

const pool = new SandboxPool(
  { ...resolveLimits({ memoryMb: 32 }), prelude: [], setup: [], timeZone: 'UTC' },
  console.error,
);
const run = pool.run(
  { code: process.argv[2], functions: ['await_signal'] },
  {
    started() {},
    print: (text) => process.stdout.write(text),
    call({ id }) {
      for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => run.reply(id, {}));
      console.log('waiting');
    },
  },
);
run.outcome.then(({ kind }) => console.log(kind));
