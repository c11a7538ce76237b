// The scenarios of the MCP conformance suite that need no fixtures, against the http command.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { main } from '../support/external';
import { startHttp } from '../support/http';
import { scratchFolder } from '../support/manual';
import { ROOT } from '../support/processes';

const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'prompts-list',
  'completion-complete',
  'logging-set-level',
  'dns-rebinding-protection',
  'server-sse-multiple-streams',
];

main(async () => {
  const { url, child } = await startHttp('spec/fixtures/workbench.ts');
  const cwd = scratchFolder();
  try {
    for (const scenario of SCENARIOS) {
      const program = join(ROOT, 'node_modules', '.bin', 'conformance');
      const { stdout } = await promisify(execFile)(
        program,
        ['server', '--url', url, '--scenario', scenario],
        { cwd },
      );
      const [verdict] = /Passed: ([1-9]\d*)\/\1, 0 failed.*/.exec(stdout) ?? assert.fail(stdout);
      console.log(`ok: ${scenario} (${verdict})`);
    }
  } finally {
    child.kill();
    rmSync(cwd, { recursive: true });
  }
});
