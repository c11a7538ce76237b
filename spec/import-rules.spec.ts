import { execFileSync } from 'node:child_process';
import { ROOT } from './support/processes';

/** What the project's import rules say of a file of lib/, if it held only `code`. */
function lint(file: string, code: string) {
  const script = `const rules = require('./eslint.config').filter(({ plugins }) => plugins?.imports);
    const languageOptions = { parser: require('typescript-eslint').parser };
    const found = new (require('eslint').Linter)().verify(process.argv[2], [...rules, { languageOptions }], process.argv[1]);
    console.log(found.map(({ message }) => message).join('\\n'))`;
  return execFileSync(process.execPath, ['-e', script, `${ROOT}/lib/${file}`, code], {
    cwd: ROOT,
  }).toString();
}

it.each([
  [
    'text/nearest.ts',
    "import type { X } from './did-you-mean';",
    'text/nearest -> text/did-you-mean -> text/nearest',
  ],
  ['reply/result.ts', "require('../server/logger');", 'lib/reply may import only from'],
  ['server/logger.ts', "import '@modelcontextprotocol/sdk/types.js';", 'Only mcp and sources/mcp may import'],
])('the linter refuses in %s: %s', (file, code, message) => {
  expect(lint(file, code)).toContain(message);
});
