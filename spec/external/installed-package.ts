// Installs the package in empty projects, from a tarball and from git, and follows the README there.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { main } from '../support/external';
import { example } from '../support/manual';
import { callText, ROOT } from '../support/processes';

const TOOLS = /npm install --save-dev (.*)/.exec(example('README.md', '--save-dev'))![1]!.split(' ');
const sh = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

/** Starts the server as a client would, from the entry that its own `config` command prints. */
async function serves(project: string, label: string, ...launch: [string, ...string[]]) {
  const [{ command, args }] = Object.values<any>(JSON.parse(sh(project, ...launch, 'config')).mcpServers);
  const client = new Client({ name: 'check', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command, args, cwd: '/' }));
  assert.equal((await client.listTools()).tools.length, 5);
  const reply = await callText(client, 'evaluate', { code: 'return do_something({ str = "hi" })' });
  assert.deepEqual(reply, { isError: false, text: 'hi\n{"str":"You said: hi"}' });
  assert.match(
    (await callText(client, 'evaluate', { code: 'do_somethin()' })).text,
    /Did you mean do_something/,
  );
  await client.close();
  console.log(`ok: ${label}`);
}

async function follow(project: string, source: string) {
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  writeFileSync(join(project, 'tsconfig.json'), example('README.md', 'emitDecoratorMetadata'));
  writeFileSync(join(project, 'server.ts'), example('README.md', 'extends LuaService'));
  writeFileSync(join(project, 'module.mts'), example('README.md', 'extends LuaService'));
  sh(project, 'npm', 'install', '--loglevel=error', source);
  sh(project, 'npm', 'install', '--loglevel=error', '--save-dev', ...TOOLS);
  execFileSync('npx', ['tsc', '--skipLibCheck', 'false'], { cwd: project, stdio: 'inherit' });
  await serves(project, `${source}, compiled`, process.execPath, 'dist/server.js');
  await serves(project, `${source}, as an ES module`, process.execPath, 'dist/module.mjs');
  await serves(project, `${source}, through ts-node`, 'npx', 'ts-node', 'server.ts');
}

main(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'yith install '));
  try {
    sh(ROOT, 'npm', 'pack', '--loglevel=error', '--pack-destination', folder);
    await follow(join(folder, 'from tarball'), join(folder, readdirSync(folder)[0]!));
    await follow(join(folder, 'from git'), `git+${pathToFileURL(ROOT).href}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
});
