import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callText, connect, run } from '../support/processes';
import { handleIn, useFolders } from '../support/store';

const REPORTS = 'spec/fixtures/reports.ts';
const newFolder = useFolders();

describe('--store', () => {
  it('carries values from one process to the next, in private files', async () => {
    const folder = join(newFolder(), 'store');
    const { stdout } = await run(REPORTS, ['eval', '--store', folder, 'keep({ n = 3.0 })']);
    const client = await connect(REPORTS, { args: ['--store', folder] });
    const later = await callText(client, 'evaluate', { code: `tostring(kept("${handleIn(stdout)}").n)` });
    await client.close();
    expect(later.text).toBe('"3.0"');
    const paths = [folder, ...readdirSync(folder).map((name) => join(folder, name))];
    expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  it('clears out its own expired and unfinished files, and no others', async () => {
    const folder = newFolder();
    const key = (digit: string) => `yith.${'a'.repeat(32)}.kept.${digit.repeat(32)}`;
    const unfinished = (since: number) => `yith.${since}.${'a'.repeat(36)}.tmp`;
    const gone = { [key('1')]: 'yith/1 1 1\n1', [unfinished(1)]: '' };
    const left = {
      [key('2')]: 'yith/1 9999999999999 1\n1',
      [key('3')]: 'yith/2 of a later release',
      [unfinished(Date.now())]: '',
      'notes.txt': 'yith/1 1 1\n1',
    };
    for (const [name, text] of Object.entries({ ...gone, ...left })) writeFileSync(join(folder, name), text);
    expect((await run(REPORTS, ['eval', '--store', folder, 'keep(1)'])).status).toBe(0);
    expect(Object.keys({ ...gone, ...left }).filter((name) => existsSync(join(folder, name)))).toEqual(
      Object.keys(left),
    );
  });

  it('is passed on by config as an absolute path', async () => {
    const cwd = newFolder();
    const { stdout } = await run(REPORTS, ['config', '--store', 'here'], { cwd });
    expect(JSON.parse(stdout).mcpServers.reports.args.at(-1)).toBe(`--store=${join(cwd, 'here')}`);
  });
});

describe('eval', () => {
  it('offers no handle that would die with it, and names the flags that help', async () => {
    const { stdout, stderr } = await run(REPORTS, [
      'eval',
      'attach("a.txt", "x") keep(1) return ("x"):rep(50000)',
    ]);
    expect(handleIn(stdout)).toBeUndefined();
    expect(stderr).toMatch(/--store DIR.*--out DIR/s);
  });

  it('saves files with --out, and never overwrites one or follows a link', async () => {
    const [out, elsewhere] = [newFolder(), newFolder()];
    writeFileSync(join(out, 'a.txt'), 'mine');
    symlinkSync(join(elsewhere, 'target'), join(out, 'a-2.txt'));
    const { stdout } = await run(REPORTS, ['eval', '--out', out, 'attach("a.txt", "new")']);
    expect(stdout).toContain(join(out, 'a-3.txt'));
    expect(['a.txt', 'a-3.txt'].map((name) => readFileSync(join(out, name), 'utf8'))).toEqual([
      'mine',
      'new',
    ]);
    expect(readdirSync(elsewhere)).toEqual([]);
  });

  it('fails if --out cannot be written', async () => {
    const out = join(newFolder(), 'file');
    writeFileSync(out, '');
    const { status, stdout } = await run(REPORTS, ['eval', '--out', out, 'attach("a.txt", "new")']);
    expect([status, stdout]).toEqual([1, expect.stringContaining('Not attached: a.txt')]);
  });
});
