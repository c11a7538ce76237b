import type { Clock } from './clock';
import type { CallOptions } from './environment';
import type { Call } from './options';
import { untilAborted } from './promises';
import type { Question } from './question';

/** `dismissed` refuses this call and every later one, so that a loop cannot keep asking. */
export type Answer = 'once' | 'all' | 'declined' | 'dismissed';

/** How a transport reaches a person, or why it cannot. */
export type Asker = ((question: Question) => Promise<Answer>) | { readonly unavailable: string };

/** A question holds a sandbox, so one that nobody answers is dropped in the end. */
export const ANSWER_MS = 10 * 60 * 1000;

/** A person who declines this many in a row wants no more questions. */
const MOST_DECLINES = 3;

const NO_ASKER: Asker = { unavailable: 'the server has no approve option' };

/** The decisions on one evaluation's destructive calls, taken one at a time. */
export class Approvals {
  private readonly allowed = new Set<string>();
  private dismissed = false;
  private declines = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly clock: Clock,
    private readonly policy: CallOptions['approve'],
    private readonly asker: Asker = NO_ASKER,
  ) {}

  /** Resolves to the reason for refusing the call, or to nothing if it may go ahead. */
  refusal(call: Call, question: () => Question): Promise<string | undefined> {
    const decision = this.queue.then(async () => {
      if (this.allowed.has(call.name) || call.signal.aborted) return undefined;
      this.clock.pause();
      try {
        return await this.decide(call, question);
      } finally {
        this.clock.run();
      }
    });
    this.queue = decision.catch(() => undefined);
    return decision;
  }

  private async decide(call: Call, question: () => Question): Promise<string | undefined> {
    const approval = this.policy
      ? await untilAborted(Promise.resolve(this.policy(call)), AbortSignal.timeout(ANSWER_MS))
      : 'ask';
    if (approval === 'all') this.allowed.add(call.name);
    if (approval === 'all' || approval === true) return undefined;
    if (approval !== 'ask') return 'approval was refused, so the call was not made. Do not retry it.';

    if ('unavailable' in this.asker) {
      return `this destructive call needs approval, and nobody can be asked: ${this.asker.unavailable}. The call was not made.`;
    }
    const answer = this.dismissed ? 'dismissed' : await this.asker(question());
    this.declines = answer === 'declined' ? this.declines + 1 : 0;
    if (answer === 'all') this.allowed.add(call.name);
    if (answer === 'all' || answer === 'once') return undefined;
    this.dismissed = answer === 'dismissed' || this.declines >= MOST_DECLINES;
    return `the user ${answer === 'declined' ? 'declined' : 'did not give'} approval, so the call was not made. Do not retry it unless they ask.`;
  }
}
