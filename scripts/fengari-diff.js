// Prints how the adapted fengari differs from the stock one, as a unified diff.
// Usage: npm run --silent fengari:diff -- [--no-inlining] [MODULE...]
require('./build');
const { createTwoFilesPatch } = require('diff');
const fs = require('node:fs');
const { parseArgs } = require('node:util');
const { adaptations } = require('../dist/lua/adaptations');
const { adaptFengari } = require('../dist/lua/adaptations/adapt');

const { values, positionals } = parseArgs({
  options: { 'no-inlining': { type: 'boolean' } },
  allowPositionals: true,
});
const readStock = (name) => fs.readFileSync(require.resolve(`fengari/src/${name}.js`));
const adapted = adaptFengari(readStock, values['no-inlining'] ? adaptations.slice(0, -1) : adaptations);

for (const name of positionals.length > 0 ? positionals : adapted.keys()) {
  if (!adapted.has(name)) {
    console.error(`There is no module ${name}. Use one of ${[...adapted.keys()].join(', ')}.`);
    process.exit(2);
  }
  const stock = readStock(name).toString();
  console.log(createTwoFilesPatch(`stock/${name}.js`, `adapted/${name}.js`, stock, adapted.get(name)));
}
