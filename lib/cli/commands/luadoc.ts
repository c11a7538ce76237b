import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { referenceFiles } from '../../reference/reference-files';
import { type Command, READ_ONLY, UsageError } from '../command';

export const luadoc: Command = {
  summary: 'Print the luadoc of the whole API.',
  mostWords: 0,
  flags: {
    ...READ_ONLY,
    out: {
      type: 'string',
      value: 'DIR',
      help: 'Write definition files and a Markdown reference there instead.',
    },
  },
  async run({ runtime, flags: { out }, write }) {
    await runtime.start();
    const files = referenceFiles(runtime.about, runtime.catalogFor(runtime.author));
    if (typeof out !== 'string') {
      write(files['api.lua']);
      return 0;
    }
    try {
      await mkdir(out, { recursive: true });
      for (const [name, text] of Object.entries(files)) {
        await writeFile(join(out, name), text);
        write(`${join(out, name)}\n`);
      }
    } catch (error) {
      throw new UsageError(`Cannot write to "${out}": ${(error as Error).message}`);
    }
    return 0;
  },
};
