// A client that times out or cancels never sees its reply. Its next one starts with what that script had written.
import type { RunOptions } from '../evaluation/evaluation';
import { within } from '../evaluation/promises';
import { lostReplyText } from '../reply/change-texts';
import { listWrites } from '../reply/list-writes';
import type { EvaluationResult } from '../reply/result';
import type { CallerStore } from '../store/caller-store';
import { cutLines } from '../text/cut-text';
import type { ToolResult } from '../tools/call-tool';

const ID = 'lost replies';
const MOST_KEPT = 20;
/** How long a reply waits for a cancelled script to be wound up. */
const WINDING_UP_MS = 6000;

/** By owner, the end of this process's work on that caller's notices. */
const pending = new Map<string, Promise<unknown>>();

/** The tool calls of one connection. */
export class LostReplies {
  /** On stdio no other process serves this caller, so the store is read at first, and then only after a loss. */
  private mayHaveSome = true;

  constructor(
    private readonly outputChars: number,
    private readonly isHttp: boolean,
  ) {}

  /** Any of `losses` says that this reply will not arrive. */
  async around(
    store: CallerStore,
    losses: readonly AbortSignal[],
    call: (options: RunOptions) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    if (store.isShared) return call({});
    const chars = Math.floor(this.outputChars / 4);
    const looks = (pending.size > 0 && pending.has(store.owner)) || (this.mayHaveSome && !store.isEmpty);
    if (!this.isHttp) this.mayHaveSome = false;
    const notices = looks ? await takeNotices(store, chars) : [];
    this.mayHaveSome ||= notices.length > 0;
    const preface = notices.length > 0 ? `${cutLines(notices.join('\n'), 2 * chars, '')}\n` : '';

    let own: EvaluationResult | undefined;
    const isLost = (): boolean => losses.some(({ aborted }) => aborted);
    const reply = call({ isLost, usedChars: preface.length, onResult: (result) => (own = result) });
    const lose = (): void => {
      stopListening();
      this.mayHaveSome = true;
      const lost = (): string[] => [...notices, ...((own && noticeOf(own, chars / 2)) ?? [])];
      keepNotices(store, reply.then(lost, lost));
    };
    const stopListening = (): void => losses.forEach((loss) => loss.removeEventListener('abort', lose));
    if (isLost()) lose();
    else for (const loss of losses) loss.addEventListener('abort', lose);
    const result = await reply.finally(stopListening);
    const [first, ...rest] = result.content;
    return { ...result, content: [{ ...first, text: preface + first.text }, ...rest] };
  }
}

function inTurn<Result>(store: CallerStore, work: () => Promise<Result>): Promise<Result | undefined> {
  const turn: Promise<Result | undefined> = Promise.resolve(pending.get(store.owner))
    .then(work)
    .catch(() => undefined)
    .finally(() => pending.get(store.owner) === turn && pending.delete(store.owner));
  pending.set(store.owner, turn);
  return turn;
}

async function read(store: CallerStore): Promise<string[]> {
  return JSON.parse((await store.get('notice', ID))?.toString() ?? '[]') as string[];
}

function write(store: CallerStore, notices: readonly string[]): Promise<void> {
  if (notices.length === 0) return store.delete('notice', ID);
  return store.set('notice', ID, Buffer.from(JSON.stringify(notices.slice(-MOST_KEPT))));
}

function noticeOf({ calls, resume }: EvaluationResult, chars: number): string[] {
  const stands = calls.some(
    ({ effect, outcome, rolledBack }) =>
      effect !== 'read' && !rolledBack && (outcome === 'completed' || outcome === 'unknown'),
  );
  return stands ? [lostReplyText(listWrites(calls, '')(chars), resume)] : [];
}

/** To be called as soon as a reply is known to be lost, so that the caller's next one waits for `notices`. */
function keepNotices(store: CallerStore, notices: Promise<readonly string[]>): void {
  const add = async (lost: readonly string[]): Promise<void> => {
    if (lost.length > 0) await write(store, [...(await read(store)), ...lost]);
  };
  void inTurn(store, async () => {
    const lost = await within(WINDING_UP_MS, notices);
    if (lost) await add(lost);
    else void notices.then((each) => inTurn(store, () => add(each)));
  });
}

/** Takes as many as fit in `chars`, and at least one. A store that is down gives none. */
async function takeNotices(store: CallerStore, chars: number): Promise<string[]> {
  const taken = await inTurn(store, () =>
    store.ifQuick(async () => {
      const all = await read(store);
      let room = chars;
      const fitting = all.filter((notice, index) => (room -= notice.length + 1) >= 0 || index === 0);
      if (all.length > 0) await write(store, all.slice(fitting.length));
      return fitting;
    }),
  );
  return taken ?? [];
}
