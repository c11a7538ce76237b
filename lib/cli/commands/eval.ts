import { isUtf8 } from 'node:buffer';
import { createReadStream, existsSync } from 'node:fs';
import { addAbortSignal, type Readable } from 'node:stream';
import { endLine } from '../../text/cut-text';
import { CALLER, type Command, type Invocation, STORE, UsageError, YES } from '../command';
import { saveFiles } from '../save-files';
import { Terminal } from '../terminal';

export const evalCommand: Command = {
  operands: '[CODE | FILE.lua | -]',
  summary: 'Run a script, as the evaluate tool does. With none, or -, read it from stdin.',
  mostWords: 1,
  flags: {
    ...CALLER,
    ...YES,
    ...STORE,
    preview: { type: 'boolean', help: 'Run the reads, and only check and list the writes.' },
    resume: {
      type: 'string',
      value: 'HANDLE',
      help: 'Go on from a failed script, without repeating its writes.',
    },
    out: { type: 'string', value: 'DIR', help: 'Save the files that the script attaches there.' },
  },
  stopsItself: true,
  async run(invocation) {
    const { runtime, flags, auth, stop, write } = invocation;
    runtime.warm();
    const code = await readScript(invocation).catch((error: unknown) => {
      if (stop.aborted) return '';
      throw error;
    });
    const terminal = new Terminal();
    const hints = new Set<string>();
    const onUnkept = (): void =>
      void hints.add('To keep values for a later script, or to resume this one, pass --store DIR.');
    const result = await runtime.evaluate(code, {
      signal: stop,
      auth,
      preview: flags.preview === true,
      resume: flags.resume as string | undefined,
      ask: invocation.ask ?? terminal.asker,
      onProgress: terminal.onProgress,
      deliver: typeof flags.out === 'string' ? saveFiles(flags.out) : undefined,
      onUnkept: flags.store || runtime.options.store ? undefined : onUnkept,
    });
    terminal.clearProgress();
    const images = result.images.map(
      ({ mimeType, data }) => `[${mimeType}, ${Buffer.byteLength(data, 'base64')} bytes]\n`,
    );
    write(endLine(result.text) + images.join(''));
    if (result.files.length > 0 && !flags.out) hints.add('To save the attached files, pass --out DIR.');
    for (const hint of hints) console.error(hint);
    return result.ok ? 0 : 1;
  },
};

async function readScript({ words: [word], runtime, stop }: Invocation): Promise<string> {
  if (word === undefined && process.stdin.isTTY)
    throw new UsageError('eval needs a script, a .lua file, or - for stdin.');
  const fromStdin = word === undefined || word === '-';
  // "return x.lua" is a script, and so is a bare word, whatever files the folder has.
  const isPath = !fromStdin && (/^\S+\.lua$/i.test(word) || (/[./\\]/.test(word) && existsSync(word)));
  if (!fromStdin && !isPath) return word;

  const source = isPath ? word : 'stdin';
  const bytes = await readUpTo(
    addAbortSignal(stop, isPath ? createReadStream(word) : process.stdin),
    runtime.limits.codeBytes,
  ).catch((error: unknown) => {
    throw new UsageError(`Cannot read ${source}: ${(error as Error).message}`);
  });
  // The evaluation refuses it for its size, wherever the last character was cut.
  if (bytes.length > runtime.limits.codeBytes) return bytes.toString();
  if (!isUtf8(bytes)) throw new UsageError(`${source} is not UTF-8 text. Save it as UTF-8.`);
  return bytes.toString();
}

/** Stops as soon as there is more than `limit`. */
async function readUpTo(stream: Readable, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return Buffer.concat(chunks);
}
