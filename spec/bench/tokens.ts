import { getEncoding } from 'js-tiktoken';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAirports, loadFlights } from '../../samples/flights/data';
import { callText, connect, ROOT } from '../support/processes';
import type { Row } from './report';
import { type SearchSet, serverOf } from './search-set';

const encoding = getEncoding('o200k_base');
export const count = (...parts: unknown[]) =>
  parts.reduce<number>(
    (sum, part) => sum + encoding.encode(typeof part === 'string' ? part : JSON.stringify(part)).length,
    0,
  );
const figure = (tokens: number) => tokens.toLocaleString('en-US');

/** Everything that passes in the demo, against only the results of the same calls made as plain tools. */
async function demoQuestion(): Promise<Row> {
  const client = await connect('samples/flights/server.ts');
  let yith = count(await client.listTools(), client.getInstructions());
  let answer = '';
  const code = readFileSync(join(ROOT, 'samples/flights/worst-delays.lua'), 'utf8');
  for (const [name, args] of Object.entries({
    search: { query: 'flight delays by airport' },
    docs: { name: 'airports.get' },
    evaluate: { code },
  })) {
    answer = (await callText(client, name, args)).text;
    yith += count({ name, arguments: args }, answer);
  }
  await client.close();

  const worst = loadAirports().filter((airport) => answer.includes(`. ${airport.iata} `));
  assert.equal(worst.length, 10);
  const plain = count(loadFlights(), ...worst);
  const saving = 100 * (1 - yith / plain);
  return {
    workload: "Tokens read and written for the demo's question",
    yith: figure(yith),
    others: `plain tools ${figure(plain)} (${saving.toFixed(2)}% fewer)`,
    target: 'at least 99% fewer',
    met: saving >= 99,
  };
}

export async function tokens(set: SearchSet | undefined): Promise<Row[]> {
  if (set === undefined) return [await demoQuestion()];
  const yith = count(serverOf(set).toolDefinitions('mcp'));
  const workload = `Tokens of the tool definitions for ${figure(set.functions.length)} functions`;
  return [
    await demoQuestion(),
    {
      workload,
      yith: figure(yith),
      others: `plain tools ${figure(count(set.functions))}`,
      target: 'at most 700',
      met: yith <= 700,
    },
  ];
}
