import { shorten } from '../text/cut-text';
import type { CallRecord } from './result';

const DONE = 'These writes completed. Do not repeat them:';
const UNKNOWN = 'These writes may or may not have happened. Check before you repeat them:';

/** Lengths of a call's arguments and of its result, tried in turn until the list fits. */
const DETAIL_CHARS = [Infinity, 120, 60, 30];
const SHORTEST_CHARS = 240;
const MOST_GAPS = 5;

/**
 * The writes of a failed script, in as much detail as `chars` allows, and at least as counts.
 * Empty when there were none.
 */
export function writesText(calls: readonly CallRecord[], chars: number): string {
  const writes = calls.filter((call) => call.effect !== 'read');
  const done = writes.filter((call) => call.outcome === 'completed');
  const unknown = writes.filter((call) => call.outcome === 'unknown');
  if (done.length + unknown.length === 0) return '';

  const render = (lines: (group: readonly CallRecord[]) => string[]): string =>
    [
      ...(done.length > 0 ? [DONE, ...lines(done)] : []),
      ...(unknown.length > 0 ? [UNKNOWN, ...lines(unknown)] : []),
    ].join('\n');
  const accounts = [
    ...DETAIL_CHARS.map(
      (detail) => (group: readonly CallRecord[]) => group.map((call) => line(call, detail)),
    ),
    (group: readonly CallRecord[]) => [...runs(group), ...(group === done ? gaps(writes) : [])],
  ];
  for (const account of accounts) {
    const text = render(account);
    if (text.length <= chars) return text;
  }
  const perGroup = (Math.max(chars, SHORTEST_CHARS) - DONE.length - UNKNOWN.length) / 2 - 2;
  return render((group) => [shorten(`  ${counts(group)}`, Math.floor(perGroup))]);
}

function line(call: CallRecord, detail: number): string {
  const result = call.result === undefined ? '' : ` -> ${shorten(call.result, detail)}`;
  return `  ${call.name}(${shorten(call.args, detail)})${result}`;
}

/** For each function, how many calls there were, with the first and the last: where to go on from. */
function runs(group: readonly CallRecord[]): string[] {
  return [...byName(group)].flatMap(([name, calls]) => {
    const lines = calls.map((call) => line(call, 120));
    if (lines.length <= 3) return lines;
    return [...lines.slice(0, 1), `  ... ${lines.length - 2} more calls of ${name} ...`, ...lines.slice(-1)];
  });
}

/** Names the calls that were not made. Otherwise the model would take all between a first and a last as done. */
function gaps(writes: readonly CallRecord[]): string[] {
  const unmade = writes.filter((call) => call.outcome === 'failed' || call.outcome === 'refused');
  if (unmade.length === 0) return [];
  const shown = unmade.slice(0, MOST_GAPS).map((call) => line(call, 60));
  return [
    `${unmade.length} other calls failed and were not made${unmade.length > MOST_GAPS ? ', such as' : ''}:`,
    ...shown,
  ];
}

function counts(group: readonly CallRecord[]): string {
  const each = [...byName(group)].map(([name, calls]) => `${calls.length} of ${name}`);
  return `${group.length} in all: ${each.join(', ')}`;
}

function byName(group: readonly CallRecord[]): Map<string, CallRecord[]> {
  const calls = new Map<string, CallRecord[]>();
  for (const call of group) {
    const list = calls.get(call.name) ?? [];
    list.push(call);
    calls.set(call.name, list);
  }
  return calls;
}
