// Takes generated values along each route through a server, and reports each outcome and stall to its parent.
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const {
  Doc,
  Int,
  Json,
  LuaFunction,
  LuaServer,
  LuaService,
  McpService,
  Param,
  SchemaService,
} = require('yith');
const { Row, shapeOf } = require('./shapes');

const { seed, indices, size, limits } = JSON.parse(process.argv[2]);

const same = (call) => `assert(#json.encode(${call}) == #json.encode(v), "changed") return 1`;
const succeeds = ({ ok }) => ok;
const isRefused = ({ error }) => error?.kind === 'argument';

/** Each script follows the Lua that builds `v`. `builds` says that a handler gets the value as plain objects. */
const ROUTES = [
  { name: 'returned', script: 'return v', check: ({ ok, text }) => ok && text.includes('Cut to fit') },
  { name: 'refused by a class', script: 'row(v)', check: isRefused },
  { name: 'through Json', script: same('echo(v)'), builds: true },
  { name: 'through its type', script: same('typed(v)'), builds: true },
  { name: 'refused by a schema', script: 'schema_row(v)', check: isRefused },
  { name: 'through its schema', script: same('schema({ v = v }).v'), builds: true },
  { name: 'from a mounted server', script: same('other.give(SHAPE).v') },
  { name: 'from a mounted server, as text', script: same('other.give_text(SHAPE).v') },
  {
    name: 'to a mounted server',
    script: 'assert(other.measure({ v = v }).bytes == #json.encode(v), "changed")',
  },
  { name: 'to a slow handler, by five scripts', script: 'hold(v)', scripts: 5, builds: true },
  {
    name: 'to a failing write',
    script: 'save(v) save(v) error("stop")',
    check: ({ calls }) => calls[1]?.outcome === 'completed',
    builds: true,
  },
];

function serverFor({ type, schema, $defs }) {
  class Api extends LuaService {}
  const declare = (name, takes, returns, handler, effect = 'read') => {
    const descriptor = { value: (Api.prototype[name] = handler) };
    Param('value', 'It.', { type: () => takes })(Api.prototype, name, 0);
    for (const decorator of [Doc('Take it.'), LuaFunction({ returns: () => returns, effect })])
      decorator(Api.prototype, name, descriptor);
  };
  declare('echo', Json, Json, (value) => value);
  declare('save', Json, Json, (value) => value, 'write');
  declare('typed', type, type, (value) => value);
  declare('row', Row, Int, (row) => row.id);
  declare('hold', type, Int, async (value) => (await sleep(2000), Number(value !== undefined)));
  const both = { type: 'object', properties: { v: schema }, $defs };
  const row = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
  const common = { description: 'Take it.', effect: 'read', handler: (args) => args };
  const functions = [
    { ...common, name: 'schema', inputSchema: both, outputSchema: both },
    { ...common, name: 'schema_row', inputSchema: row },
  ];
  const mounted = new McpService({
    namespace: 'other',
    command: process.execPath,
    args: [require.resolve('./mounted')],
  });
  const services = [new Api(), new SchemaService({ functions }), mounted];
  return new LuaServer({ name: 'stress', version: '1', services, limits });
}

async function measure(index) {
  const shape = shapeOf(seed, index, size);
  const { name, script, check = succeeds, scripts = 1, builds = false } = ROUTES[index % ROUTES.length];
  process.send({ index, value: shape.name, route: name });
  const server = serverFor(shape);
  await server.evaluate('return 1');
  const code = `${shape.lua} ${script.replace('SHAPE', `{ seed = ${seed}, index = ${index}, size = ${size} }`)}`;
  const stalls = monitorEventLoopDelay({ resolution: 5 });
  stalls.enable();
  await sleep(10);
  const results = await Promise.all(Array.from({ length: scripts }, () => server.evaluate(code)));
  await sleep(10);
  stalls.disable();
  await server.close();
  process.send({
    fault: results.find((result) => !check(result))?.text.slice(0, 200),
    stallMs: Math.round(stalls.max / 1e6),
    plainKeys: builds ? (shape.keys ?? 0) : 0,
    peakMb: Math.round(process.resourceUsage().maxRSS / 1024),
  });
}

(async () => {
  for (const index of indices) await measure(index);
  process.disconnect();
})();
