// Times reflection and marshaling alone, on the compiled package: npm run build && node spec/bench/author-side.js
const { IsInt, IsString, Min } = require('class-validator');
const { Doc, Int, LuaFunction, LuaService, Param } = require('../../dist');
const { assembleCatalog } = require('../../dist/catalog/assemble-catalog');
const { reflectServices } = require('../../dist/catalog/reflect-services');
const { checkDefaults } = require('../../dist/marshal/check-defaults');
const { readArguments } = require('../../dist/marshal/read-arguments');
const { writeResult } = require('../../dist/marshal/write-result');

function dto(name, fields, defaults = {}) {
  const type = {
    [name]: class {
      constructor() {
        Object.assign(this, defaults);
      }
    },
  }[name];
  for (const [property, [annotation, ...decorators]] of Object.entries(fields)) {
    Reflect.defineMetadata('design:type', annotation, type.prototype, property);
    for (const decorate of [...decorators, Doc('A field.')]) decorate(type.prototype, property);
  }
  return type;
}

const Row = dto('Row', {
  id: [Number, IsInt()],
  name: [String],
  city: [String],
  total: [Number],
  paid: [Boolean],
});
const query = (name) =>
  dto(name, { text: [String, IsString()], limit: [Number, IsInt(), Min(1)] }, { limit: 5 });

function serviceOf(parametersOf) {
  class Large extends LuaService {}
  for (let index = 0; index < 1000; index += 1) {
    const [member, parameters] = [`findRows${index}`, parametersOf(index)];
    Large.prototype[member] = parameters.length === 1 ? (_a) => [] : (_a, _b) => [];
    Reflect.defineMetadata(
      'design:paramtypes',
      parameters.map(([type]) => type),
      Large.prototype,
      member,
    );
    parameters.forEach(([, options], at) => Param(`p${at}`, options)(Large.prototype, member, at));
    Doc('Find rows.')(Large.prototype, member);
    LuaFunction({ returns: () => [Row] })(Large.prototype, member);
  }
  return new Large();
}

function time(label, work) {
  const start = performance.now();
  const result = work();
  console.log(`${label}: ${(performance.now() - start).toFixed(1)} ms`);
  return result;
}

function reflect(service) {
  const { catalog, problems } = assembleCatalog(reflectServices([service]), []);
  if (problems.length + checkDefaults(catalog).length > 0) throw new Error(JSON.stringify(problems[0]));
  return catalog;
}

function checked(outcome) {
  if (!outcome.ok) throw new Error(outcome.problems.join('\n'));
}

const positional = serviceOf(() => [[String], [Number, { type: () => Int }]]);
const tabular = serviceOf((index) => [[query(`Query${index}`)]]);
time('reflect 1,000 functions with two parameters each', () => reflect(positional));
const catalog = time('reflect 1,000 functions with a DTO class each', () => reflect(tabular));

const fn = catalog.functions.get('find_rows0');
time('read 100,000 calls with a two-field DTO', () => {
  for (let call = 0; call < 100_000; call += 1) checked(readArguments(fn, [{ text: 'a', limit: 3 }]));
});
const rows = Array.from({ length: 100_000 }, (_, id) => ({
  id,
  name: `n${id}`,
  city: 'Oslo',
  total: id / 4,
  paid: true,
}));
for (const run of ['first', 'second', 'third']) {
  time(`write 100,000 five-field rows, ${run} run`, () =>
    checked(writeResult(fn, rows, { valueBytes: 2 ** 25, valueDepth: 64 })),
  );
}
