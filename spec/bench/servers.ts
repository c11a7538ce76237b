// Writes and starts the servers that are compared: compiled JavaScript, each in its own process on stdio.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { makeRows } from './workloads';

const times = (count: number, text: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => text(n)).join('\n');

function compiled(file: string, source: string) {
  const compilerOptions = {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.CommonJS,
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
  };
  writeFileSync(file, ts.transpileModule(source, { compilerOptions }).outputText);
  return file;
}

/** `add` and `rows`, and as many more functions as make `functions`. Each has two checked, documented parameters. */
export function yithServer(folder: string, functions: number, withRows = false) {
  return compiled(
    join(folder, `yith-${functions}.js`),
    `import { IsBoolean, IsInt, IsString } from 'class-validator';
import { Doc, Int, LuaFunction, LuaServer, LuaService, Param } from 'yith';
const data = new Map<number, Row[]>(${withRows ? `Object.values(require('./rows.json')).map((rows) => [rows.length, rows])` : ''});
class Addends { @IsInt() a!: number; @IsInt() b!: number; }
class Row { @IsInt() id!: number; @IsString() name!: string; @IsString() region!: string; @IsInt() amount!: number; @IsBoolean() active!: boolean; }
${times(functions - 2, (n) => `class Query${n} { @Doc('The name.') @IsString() name!: string; @Doc('The limit.') @IsInt() limit!: number; }`)}
class Bench extends LuaService {
  @LuaFunction({ returns: () => Int, effect: 'read' }) @Doc('Add.')
  add(@Param('numbers') numbers: Addends): number { return numbers.a + numbers.b; }
  @LuaFunction({ returns: () => [Row], effect: 'read' }) @Doc('Get rows.')
  rows(@Param('count', 'How many.', { type: () => Int }) count: number): Row[] { return data.get(count)!; }
${times(functions - 2, (n) => `  @LuaFunction({ effect: 'read' }) @Doc('Find things of kind ${n}.') find${n}(@Param('query') query: Query${n}): string { return query.name; }`)}
}
void new LuaServer({ name: 'bench', version: '1.0.0', services: [new Bench()] }).run();`,
  );
}

/** The same functions with positional parameters, and so with no DTO class for each. */
export function positionalServer(folder: string, functions: number) {
  return compiled(
    join(folder, `positional-${functions}.js`),
    `import { IsInt } from 'class-validator';
import { Doc, LuaFunction, LuaServer, LuaService, Param } from 'yith';
class Bench extends LuaService {
${times(functions, (n) => `  @LuaFunction({ effect: 'read' }) @Doc('Find things of kind ${n}.') find${n}(@Param('name', 'The name.') name: string, @Param('limit', 'The limit.', { rules: [IsInt()] }) limit: number): string { return name; }`)}
}
void new LuaServer({ name: 'bench', version: '1.0.0', services: [new Bench()] }).run();`,
  );
}

export function writeRows(folder: string, counts: number[]) {
  writeFileSync(join(folder, 'rows.json'), JSON.stringify(counts.map(makeRows)));
}

/** The same functions as tools of the SDK's own server, declared as its documentation shows. */
export function plainServer(folder: string, functions: number) {
  return compiled(
    join(folder, `plain-${functions}.js`),
    `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
const server = new McpServer({ name: 'plain', version: '1.0.0' });
const reply = (value: unknown) => ({ content: [{ type: 'text', text: String(value) }] });
server.registerTool('add', { description: 'Add.', inputSchema: { a: z.number().int(), b: z.number().int() } }, ({ a, b }) => reply(a + b));
${times(functions - 1, (n) => `server.registerTool('find${n}', { description: 'Find things of kind ${n}.', inputSchema: { name: z.string().describe('The name.'), limit: z.number().int().describe('The limit.') } }, ({ name }) => reply(name));`)}
void server.connect(new StdioServerTransport());`,
  );
}

/** Serves function definitions in JSON Schema. */
export function schemaServer(folder: string, functions: object[]) {
  writeFileSync(join(folder, 'functions.json'), JSON.stringify(functions));
  return compiled(
    join(folder, 'schema.js'),
    `import { LuaServer, SchemaService } from 'yith';
const functions = require('./functions.json').map((definition) => ({ ...definition, handler: () => null }));
void new LuaServer({ name: 'bench', version: '1.0.0', services: [new SchemaService({ functions })] }).run();`,
  );
}

export async function launch(file: string) {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  const transport = new StdioClientTransport({ command: process.execPath, args: [file] });
  await client.connect(transport);
  return Object.assign(client, { pid: transport.pid! });
}
