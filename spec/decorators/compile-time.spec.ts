import { execFile } from 'node:child_process';
import { join } from 'node:path';

test('a returns that fits its method compiles, and one that does not is a compile error', async () => {
  // The fixture is checked against the published declarations, as an author's code would be.
  const args = [require.resolve('typescript/bin/tsc'), '--project', join(__dirname, 'fixtures')];
  const outcome = await new Promise((resolve) => {
    execFile(process.execPath, args, (error, output) => resolve({ output, failed: error !== null }));
  });
  expect(outcome).toEqual({ output: '', failed: false });
});
