// lua-language-server must accept the generated definitions and their examples, and reject wrong calls.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { main } from '../support/external';
import { codeBlocks, SAMPLES } from '../support/manual';
import { ROOT, run } from '../support/processes';

const program = process.argv[2] ?? 'lua-language-server';
const scratch = mkdtempSync(join(tmpdir(), 'yith-luals-'));

const WRONG_CALLS = [
  ['books.burn("one")', 'param-type-mismatch'],
  ['books.find({ limit = 1 })', 'missing-fields'],
  ['books.find({ title = "c", order = "up" })', 'assign-type-mismatch'],
  ['books.find({ title = "c", span = { start = "", ["end"] = 5 } })', 'assign-type-mismatch'],
  ['print(books.find({ title = "c" })[1].cuver)', 'undefined-field'],
  ['---@type Injected\nlocal x', 'undefined-doc-name'],
  ['json.decode({})', 'param-type-mismatch'],
];

function check(folder: string) {
  // An example of a deprecated function has to call it.
  const settings = { 'runtime.version': 'Lua 5.3', 'diagnostics.disable': ['deprecated'] };
  writeFileSync(join(folder, '.luarc.json'), JSON.stringify(settings));
  const args = [
    `--check=${folder}`,
    '--checklevel=Warning',
    `--logpath=${scratch}/log`,
    `--metapath=${scratch}/meta`,
  ];
  const { status, stdout, error } = spawnSync(program, args, { encoding: 'utf8' });
  if (error) throw error;
  return { status, stdout };
}

function accept(name: string, folder: string) {
  const examples = codeBlocks(readFileSync(join(folder, 'reference.md'), 'utf8')).filter(
    (block) => block.language === 'lua',
  );
  examples.forEach(({ code }, n) => writeFileSync(join(folder, `example-${n}.lua`), code));
  const { status, stdout } = check(folder);
  assert.equal(status, 0, `${name}: ${stdout}`);
  console.log(`ok: ${name}, with ${examples.length} examples`);
}

main(async () => {
  for (const sample of SAMPLES) {
    const source = join(ROOT, 'samples', sample);
    cpSync(join(source, 'luadoc'), join(scratch, sample), { recursive: true });
    for (const script of readdirSync(source).filter(
      (name) => name.endsWith('.lua') && name !== 'prelude.lua',
    )) {
      cpSync(join(source, script), join(scratch, sample, script));
    }
    accept(sample, join(scratch, sample));
  }

  const library = join(scratch, 'library');
  assert.equal((await run('spec/fixtures/library.ts', ['luadoc', '--out', library])).status, 0);
  accept('awkward names and texts', library);
  WRONG_CALLS.forEach(([code], n) => writeFileSync(join(library, `wrong-${n}.lua`), `${code}\n`));
  const { status, stdout } = check(library);
  assert.equal(status, 1);
  WRONG_CALLS.forEach(([code, finding], n) => {
    assert.match(
      stdout,
      new RegExp(`wrong-${n}\\.lua((?!\\.lua)[^])*${finding}`),
      `${code} was not rejected as ${finding}:\n${stdout}`,
    );
  });
  console.log(`ok: ${WRONG_CALLS.length} wrong calls are rejected`);
  rmSync(scratch, { recursive: true });
});
