// Plays the model's part against the flights server: one search, one look at the docs, one script.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

const QUESTION = 'Which ten airports, of those with at least 100 departures, have the worst mean delay?';

async function main(): Promise<void> {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [require.resolve('ts-node/dist/bin.js'), join(__dirname, 'server.ts')],
    env: { FLIGHTS_LOG_CALLS: '1' },
    stderr: 'pipe',
  });
  const fetched = { calls: 0, bytes: 0 };
  const log = createInterface({ input: transport.stderr as Readable }).on('line', (line) => {
    const [, bytes] = /^\S+ returned (\d+) bytes$/.exec(line) ?? [];
    if (bytes === undefined) return console.error(line);
    fetched.calls += 1;
    fetched.bytes += Number(bytes);
  });
  const logEnded = new Promise((resolve) => log.once('close', resolve));

  const client = new Client({ name: 'demo', version: '1.0.0' });
  await client.connect(transport);
  const { tools } = await client.listTools();
  console.log(`Question: ${QUESTION}\nTools: ${tools.map((tool) => tool.name).join(', ')}`);

  let readBytes = Buffer.byteLength(JSON.stringify(tools) + client.getInstructions());
  const call = async (name: string, args: Record<string, string>): Promise<void> => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const [{ text }] = content as [{ text: string }];
    console.log(`\n==> ${name}\n${Object.values(args).join().trim()}\n\n<== reply\n${text.trimEnd()}`);
    readBytes += Buffer.byteLength(text);
    if (isError) process.exitCode = 1;
  };
  await call('search', { query: 'flight delays by airport' });
  await call('docs', { name: 'airports.get' });
  await call('evaluate', { code: readFileSync(join(__dirname, 'worst-delays.lua'), 'utf8') });
  await client.close();
  await logEnded;

  const size = (bytes: number): string => `${bytes.toLocaleString('en-US')} bytes`;
  console.log(`\nStayed in the sandbox: ${size(fetched.bytes)} of JSON, from ${fetched.calls} API calls`);
  console.log(`The model read:        ${size(readBytes)}, tool definitions and docs included`);
}

void main();
