// Compares each entry point with its report in spec/api. `--local` rewrites the reports.
const { Extractor } = require('@microsoft/api-extractor');

for (const config of ['api-extractor.json', 'api-extractor.nest.json']) {
  const options = { localBuild: process.argv.includes('--local') };
  if (!Extractor.loadConfigAndInvoke(`spec/api/${config}`, options).succeeded) process.exitCode = 1;
}
