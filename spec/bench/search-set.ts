// Measures search on a folder that holds bfcl.functions.json and bfcl.dev.json. Usage: search-set.ts FOLDER
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LuaServer, SchemaService } from 'yith';
import { main } from '../support/external';

interface Parameter {
  name: string;
  type: string;
  description: string;
  required: boolean;
  enum?: unknown[];
}

export type Queries = { query: string; gold: string[] }[];

const TYPES: Record<string, string | undefined> = {
  float: 'number',
  dict: 'object',
  tuple: 'array',
  any: undefined,
};

export function readSearchSet(folder: string) {
  const read = (name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const source: { name: string; description: string; params: Parameter[] }[] = read('bfcl.functions.json');
  const functions = source.map(({ name, description, params }) => ({
    name,
    description,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(
        params.map(({ name, type, required, ...rest }) => [
          name,
          { type: type in TYPES ? TYPES[type] : type, ...rest },
        ]),
      ),
      required: params.filter((parameter) => parameter.required).map((parameter) => parameter.name),
    },
  }));
  const queries = read('bfcl.dev.json') as Queries;
  // The same shape, with the ids of GitHub's operations in `gold`.
  const github = existsSync(join(folder, 'github.dev.json')) ? (read('github.dev.json') as Queries) : [];
  return { functions, queries, github };
}

export type SearchSet = ReturnType<typeof readSearchSet>;

export function serverOf({ functions }: SearchSet) {
  const service = new SchemaService({ functions: functions.map((fn) => ({ ...fn, handler: () => null })) });
  return new LuaServer({ name: 'search-set', version: '1.0.0', services: [service] });
}

/** The percentage of queries with a right function first, and among the first five, in the search tool's reply. */
export async function recallOf(search: (query: string) => Promise<string>, queries: Queries) {
  const ranks: number[] = [];
  const replies: string[] = [];
  for (const { query, gold } of queries) {
    const text = await search(query);
    const names = text.split('\n', 5).map((line) => line.split('(')[0]!);
    ranks.push(names.findIndex((name) => gold.includes(name)));
    replies.push(text);
  }
  const share = (depth: number) =>
    (100 * ranks.filter((rank) => rank >= 0 && rank < depth).length) / ranks.length;
  return { first: share(1), five: share(5), replies };
}

export async function recall(set: SearchSet) {
  const server = serverOf(set);
  const found = await recallOf(
    async (query) => (await server.callTool('search', { query })).content[0].text,
    set.queries,
  );
  await server.close();
  return found;
}

if (require.main === module) {
  main(async () => {
    if (process.argv[2] === undefined) throw new Error("Give the search set's folder.");
    const set = readSearchSet(process.argv[2]);
    const { first, five } = await recall(set);
    console.log(
      `${set.queries.length} queries, ${set.functions.length} functions: recall@1 ${first.toFixed(1)}%, recall@5 ${five.toFixed(1)}%`,
    );
    if (first < 70 || five < 89) throw new Error('The targets are 70% and 89%.');
  });
}
