import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A user's project, and the Node that comes first on their PATH. */
export class Project {
  readonly folder: string;

  constructor(
    private readonly parent: string,
    readonly name: string,
    private readonly node = process.execPath,
  ) {
    this.folder = join(parent, name);
    if (existsSync(this.folder)) return;
    mkdirSync(this.folder);
    this.write('package.json', '{ "private": true }');
  }

  on(node: string) {
    return new Project(this.parent, this.name, node);
  }

  read(file: string) {
    return readFileSync(join(this.folder, file), 'utf8');
  }

  write(file: string, text: string) {
    writeFileSync(join(this.folder, file), text);
  }

  /** Runs a shell command with further words, and gives what it printed. */
  sh(command: string, ...words: string[]) {
    // What npx put in the environment describes this repository, not the user's project.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'));
    const env = {
      ...Object.fromEntries(inherited),
      PATH: `${dirname(this.node)}:${process.env.PATH}`,
      YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
      YARN_NPM_REGISTRY_SERVER: (registry ??= execFileSync('npm', ['config', 'get', 'registry'])
        .toString()
        .trim()),
    };
    const options = { cwd: this.folder, env, encoding: 'utf8', stdio: 'pipe' } as const;
    return execFileSync('bash', ['-ec', `${command.trim()} "$@"`, 'bash', ...words], options);
  }
}

let registry: string | undefined;
