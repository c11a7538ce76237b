import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { snakeCase } from '../../lib/text/lua-names';
import { callText } from '../support/processes';
import { ms, type Row } from './report';
import { type Queries, recall, recallOf, type SearchSet } from './search-set';
import { launch, schemaServer } from './servers';
import { percentile, timed } from './timing';
import { count } from './tokens';

const FUNCTIONS = 10_000;

/** Stands in for the search set: short texts from a small vocabulary, so that each word has many entries. */
function generatedSet(): SearchSet {
  const [verbs, nouns, places] = [
    'find create update cancel export',
    'order invoice flight hotel ticket payment customer report',
    'city account region date status',
  ].map((words) => words.split(' ')) as [string[], string[], string[]];
  const functions = verbs.flatMap((verb) =>
    nouns.flatMap((noun) =>
      places.map((place) => ({
        name: `${verb}_${noun}_by_${place}`,
        description: `${verb} each ${noun} that has the given ${place}.`,
        inputSchema: {
          type: 'object',
          properties: { [place]: { type: 'string', description: `The ${place}.` } },
          required: [place],
        },
      })),
    ),
  );
  return {
    functions,
    queries: functions.map(({ name, description }) => ({ query: description, gold: [name] })),
    github: [],
  };
}

/** Nothing is called, so `baseUrl` needs no server. */
async function findingInGitHub(folder: string, queries: Queries): Promise<Row[]> {
  const packages = join(__dirname, 'descriptions');
  execSync('npm install --no-package-lock --no-audit --no-fund --ignore-scripts', {
    cwd: packages,
    stdio: ['ignore', 2, 2],
  });
  const spec = join(packages, 'node_modules/@octokit/openapi/generated/api.github.com.json');
  const options = JSON.stringify({ namespace: 'github', spec, baseUrl: 'https://api.invalid' });
  const server = join(folder, 'github.js');
  writeFileSync(
    server,
    `const { LuaServer, OpenApiService } = require('yith');
new LuaServer({ name: 'bench', version: '1.0.0', services: [new OpenApiService(${options})] }).run();`,
  );
  const client = await launch(server);
  const textOf = async (tool: string, args: Record<string, unknown>) =>
    (await callText(client, tool, args)).text;
  const nameOf = (id: string) => `github.${snakeCase(id).replace(/\W/g, '_')}`;
  const { first, five, replies } = await recallOf(
    (query) => textOf('search', { query }),
    queries.map(({ query, gold }) => ({ query, gold: gold.map(nameOf) })),
  );
  const docs: string[] = [];
  for (let page = 1, listed = ''; !listed.startsWith('There is no page'); page++) {
    listed = await textOf('list', { page, namespace: 'github' });
    for (const name of listed.match(/^github\.\w+/gm) ?? []) docs.push(await textOf('docs', { name }));
  }
  await client.close();

  const tokensAt = (texts: string[], share: number) =>
    percentile(
      texts.map((text) => count(text)),
      share,
    );
  const cut = docs.filter((text) => /characters left out|fields are shortened/.test(text)).length;
  return [
    {
      workload: `Recall on ${queries.length} queries, GitHub's ${docs.length} functions`,
      yith: `@1 ${first.toFixed(1)}%, @5 ${five.toFixed(1)}%`,
      target: 'at least 68% and 92%',
      met: first >= 68 && five >= 92,
    },
    {
      workload: 'Tokens in those search replies',
      yith: `median ${tokensAt(replies, 0.5)}, largest ${tokensAt(replies, 1)}`,
      target: 'median at most 1,000',
      met: tokensAt(replies, 0.5) <= 1000,
    },
    {
      workload: 'Tokens in the docs of each of those functions',
      yith: `median ${tokensAt(docs, 0.5)}, largest ${tokensAt(docs, 1)}; ${cut} are cut`,
      target: 'none is cut',
      met: cut === 0,
    },
  ];
}

export async function finding(folder: string, given: SearchSet | undefined): Promise<Row[]> {
  const { functions, queries } = given ?? generatedSet();
  const copies = Array.from({ length: FUNCTIONS }, (_, n) => ({
    ...functions[n % functions.length]!,
    name: `${functions[n % functions.length]!.name}_${n}`,
  }));
  const client = await launch(schemaServer(folder, copies));
  for (let n = 0; n < 200; n++) await client.ping();

  let building = true;
  const build = timed(() => callText(client, 'search', { query: 'first' })).finally(() => (building = false));
  const pings: number[] = [];
  while (building) pings.push(await timed(() => client.ping()));

  const searches: number[] = [];
  let answered = 0;
  for (const { query } of queries) {
    searches.push(
      await timed(
        async () =>
          (answered += Number((await callText(client, 'search', { query })).text.includes('\nfunction '))),
      ),
    );
  }
  assert.ok(answered > 0.95 * queries.length, `only ${answered} queries had a hit`);
  await client.close();

  const slow = percentile(searches, 0.95);
  const rows: Row[] = [
    {
      workload: `Search over stdio, 10,000 functions${given ? '' : ' (generated)'}`,
      yith: `median ${ms(percentile(searches, 0.5))}, 95th percentile ${ms(slow)}`,
      target: '95th percentile under 15 ms',
      met: slow < 15,
    },
    {
      workload: 'Pings while that index is built',
      yith: `${pings.length} answered in ${ms(await build)}: median ${ms(percentile(pings, 0.5))}, slowest ${ms(Math.max(...pings))}`,
      target: 'never held up (here: none over 50 ms)',
      met: Math.max(...pings) <= 50,
    },
  ];
  if (given === undefined) return rows;
  const { first, five } = await recall(given);
  return [
    ...rows,
    {
      workload: `Recall on ${queries.length} queries, ${functions.length} functions`,
      yith: `@1 ${first.toFixed(1)}%, @5 ${five.toFixed(1)}%`,
      target: 'at least 70% and 89%',
      met: first >= 70 && five >= 89,
    },
    ...(given.github.length > 0 ? await findingInGitHub(folder, given.github) : []),
  ];
}
