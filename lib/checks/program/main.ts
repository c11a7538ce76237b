// The program of a checker. scripts/build-guest.js packs it into one text, with Ajv.
import { Socket } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import { readReturned } from '../../marshal/read-returned';
import { atOnce } from '../../slices/work';
import { compileUnits } from '../../sources/schema/validation/compile-units';
import { type Answer, CHECKER_FD, isJsonText, onLines, type Task } from '../protocol';
import { withinTime } from '../time-limit';

const MOST_KEPT = 16;

type Check = (value: unknown) => unknown;

/** By the text of their tasks. */
const prepared = new Map<string, Check>();

function prepare(task: Task): Check {
  if (task.kind === 'schema') return atOnce(compileUnits(task.units, task.dialect, task.allErrors));
  if (task.kind === 'json') return (text) => isJsonText(text as string);
  const expression = new RegExp(task.source, task.flags);
  // Unlike `test`, `search` starts at the beginning whatever the flags are.
  return (texts) => (texts as string[]).map((text) => text.search(expression) >= 0);
}

function answer([milliseconds = '', task = '', json = '']: readonly string[]): Answer {
  try {
    if (prepared.size > MOST_KEPT) prepared.clear();
    const check = prepared.get(task) ?? prepare(JSON.parse(task) as Task);
    prepared.set(task, check);
    const value = parse(json);
    return { result: withinTime(Number(milliseconds), () => check(value)) };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

function parse(json: string): unknown {
  const value: unknown = JSON.parse(json);
  if (!json.includes('"\\u0000')) return value;
  const unmarked = atOnce(readReturned(value, ''));
  return unmarked.ok ? unmarked.value.json : undefined;
}

// V8 would interpret a regular expression on its first run, which is several times slower.
setFlagsFromString('--no-regexp-tier-up');

// The pipe is all that keeps this process alive, so it ends with the server.
const pipe = new Socket({ fd: CHECKER_FD });
pipe.write('\n');
const lines: string[] = [];
onLines(pipe, (line) => {
  if (lines.push(line) === 3) pipe.write(`${JSON.stringify(answer(lines.splice(0)))}\n`);
});
