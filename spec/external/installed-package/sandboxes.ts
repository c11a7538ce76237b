// Copied into a user's project: checks there that sandboxes keep their limits and their walls.
import assert from 'node:assert/strict';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { LuaServer } from 'yith';

const serverWith = (setup: string[]) =>
  new LuaServer({ name: 'check', version: '1', services: [], limits: { memoryMb: 32 }, setup });

async function check() {
  const plain = serverWith([]);
  assert.equal((await plain.evaluate('string.format("%d", 6 * 7)')).value, '42');
  assert.equal((await plain.evaluate('string.split("a b")')).error?.kind, 'unknown-function');
  assert.ok((await plain.evaluate('for i = 1, 200 do local s = (i .. "x"):rep(3e5):upper() end')).ok);
  assert.equal((await plain.evaluate('local t = {} for i = 1, 1e9 do t[i] = {i} end')).error?.kind, 'memory');

  const withSetup = serverWith([join(dirname(process.argv[1]!), 'walls.js')]);
  const { value, text } = await withSetup.evaluate(`walls([[${tmpdir()}]])`);
  const denied = 'ERR_ACCESS_DENIED';
  const walls = { read: denied, write: denied, spawn: denied, worker: denied };
  assert.deepEqual(value, { ...walls, generate: 'EvalError', environment: [] }, text);
  await Promise.all([plain.close(), withSetup.close()]);
}

// Stays a failure if the process runs out of work before the check has ended.
process.exitCode = 1;
check().then(() => (process.exitCode = 0), console.error);
