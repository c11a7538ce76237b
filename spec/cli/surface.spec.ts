import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../support/processes';

it('has the commands and flags that spec/api records', async () => {
  const { stdout } = await run('samples/basics/server.ts', ['--help']);
  expect(stdout).toBe(readFileSync(join(ROOT, 'spec/api/command-line.txt'), 'utf8'));
});
