// Calls every operation of the small example descriptions with generated arguments, and has Prism judge each request.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { LuaServer, OpenApiService } from 'yith';
import { mount } from '../../lib/sources/openapi/mount';
import { luaLiteral } from '../../lib/text/lua-names';
import { main } from '../support/external';
import { KNOWN_FAULTS } from './prism/known-faults';
import { sampleOf } from './prism/sample-values';

const PACKAGES = join(__dirname, 'prism');
const EXAMPLES = join(PACKAGES, 'node_modules/@readme/oas-examples');
const load = createRequire(join(PACKAGES, 'package.json'));

/** Each operation answers 204 to a request that it accepts. Without callbacks, Prism sends nothing itself. */
async function startPrism(file: string) {
  const operations = await load('@stoplight/prism-http').getHttpOperationsFromSpec({
    consumes: ['application/json'],
    ...JSON.parse(readFileSync(file, 'utf8')),
  });
  for (const operation of operations)
    Object.assign(operation, { callbacks: [], responses: [{ code: '204', contents: [], headers: [] }] });
  const server = load('@stoplight/prism-http-server').createServer(operations, {
    config: { validateRequest: true, checkSecurity: false, mock: { dynamic: false } },
    components: { logger: load('pino')({ level: 'silent', customLevels: { success: 12 } }) },
  });
  // Prism throws on some requests, which would end the process.
  const { request } = server.prism;
  server.prism.request =
    (...args: unknown[]) =>
    async () => {
      try {
        return await request(...args)();
      } catch (left) {
        return { _tag: 'Left', left };
      }
    };
  return { url: (await server.listen(0, '127.0.0.1')) as string, close: () => server.close() };
}

async function tryExample(example: string, totals: Record<string, number>, failures: string[]) {
  const spec = join(EXAMPLES, example);
  const prism = await startPrism(spec);
  const options = {
    namespace: 'api',
    spec,
    baseUrl: prism.url,
    headers: { Authorization: 'Bearer made-up' },
  };
  const { functions, remarks } = await mount(options, new AbortController().signal);
  const leftOut = remarks.filter((remark) => remark.includes('is left out'));
  totals['left out']! += leftOut.length;
  for (const remark of leftOut) console.log(`${example}: ${remark}`);
  const server = new LuaServer({
    name: 'prism',
    version: '1',
    services: [new OpenApiService(options)],
    approve: () => true,
  });
  for (const { definition, original } of functions) {
    totals.operations! += 1;
    const tables = [false, true].map((isFull) => luaLiteral(sampleOf(definition.inputSchema, isFull)));
    for (const table of new Set(tables)) {
      const { ok, text } = await server.evaluate(`api.${definition.name}(${table})`);
      const known = KNOWN_FAULTS.find(
        ({ where, says }) => where.test(`${example} ${original}`) && says.test(text),
      );
      const count = ok ? 'calls accepted' : `refused because ${known?.why}`;
      totals[count] = (totals[count] ?? 0) + 1;
      if (!ok && !known)
        failures.push(`${example} ${original}\n  ${table.slice(0, 200)}\n  ${text.slice(0, 700)}`);
    }
  }
  await server.close();
  await prism.close();
}

main(async () => {
  execSync('npm install --no-package-lock --no-audit --no-fund --ignore-scripts', {
    cwd: PACKAGES,
    env: { ...process.env, SCARF_ANALYTICS: 'false' },
    stdio: ['ignore', 2, 2],
  });
  const examples = ['2.0/json', '3.0/json', '3.1/json'].flatMap((folder) =>
    readdirSync(join(EXAMPLES, folder)).flatMap((name) =>
      name.endsWith('.json') ? `${folder}/${name}` : [],
    ),
  );
  const totals = { descriptions: examples.length, operations: 0, 'left out': 0 };
  const failures: string[] = [];
  for (const example of examples) await tryExample(example, totals, failures);
  for (const [what, count] of Object.entries(totals)) console.log(count, what);
  assert.equal(failures.length, 0, failures.join('\n'));
});
