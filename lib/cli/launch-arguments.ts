import { createRequire } from 'node:module';
import { isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const MODULE_FLAGS = new Set(['-r', '--require', '--import', '--loader', '--experimental-loader']);
const FILE_FLAGS = new Set(['--env-file', '--env-file-if-exists']);
/** Flags that suit one run at a terminal, and would break a server that a client starts. */
const PASSING_FLAG = /^--(inspect|watch|debug)/;

interface TsNode {
  readonly configFilePath?: string;
  readonly options: { readonly transpileOnly?: boolean };
}

/** The arguments that make Node start this server again from any folder, with any environment. */
export function launchArguments(): string[] {
  const script = resolve(process.argv[1] ?? '');
  const tsNode = (process as unknown as Record<symbol, TsNode | undefined>)[
    Symbol.for('ts-node.register.instance')
  ];
  if (tsNode === undefined) return [...nodeFlags(), script];
  // The mode must stay as it is: without type checking, fewer types are recorded.
  const mode = tsNode.options.transpileOnly ? ['--transpile-only'] : [];
  const project = tsNode.configFilePath ? ['--project', resolve(tsNode.configFilePath)] : [];
  return [createRequire(script).resolve('ts-node/dist/bin.js'), ...mode, ...project, script];
}

function nodeFlags(): string[] {
  const words = process.execArgv
    .filter((word) => !PASSING_FLAG.test(word))
    .flatMap((word) => {
      const [, flag = '', value = ''] = /^([^=]*)=(.*)$/s.exec(word) ?? [];
      return MODULE_FLAGS.has(flag) || FILE_FLAGS.has(flag) ? [flag, value] : [word];
    });
  return words.map((word, index) => {
    const flag = words[index - 1] ?? '';
    if (FILE_FLAGS.has(flag)) return resolve(word);
    if (!MODULE_FLAGS.has(flag) || isAbsolute(word) || URL.canParse(word)) return word;
    const file = createRequire(join(process.cwd(), 'index.js')).resolve(word);
    return flag === '-r' || flag === '--require' ? file : pathToFileURL(file).href;
  });
}
