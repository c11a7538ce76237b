import type { Clock } from './clock';
import type { Call, LuaServerOptions } from './options';

/** A destructive call, as it is shown to a person. */
export interface Question {
  readonly name: string;
  readonly summary: string;
  /** One `name = value` for each argument. */
  readonly args: readonly string[];
  readonly signal: AbortSignal;
}

/** `dismissed` refuses this call and every later one, so that a loop cannot keep asking. */
export type Answer = 'once' | 'all' | 'declined' | 'dismissed';

/** How a transport reaches a person, or why it cannot. */
export type Asker = ((question: Question) => Promise<Answer>) | { readonly unavailable: string };

const NO_ASKER: Asker = { unavailable: 'the server has no approve option' };

/** The decisions on one evaluation's destructive calls, taken one at a time. */
export class Approvals {
  private readonly allowed = new Set<string>();
  private dismissed = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly clock: Clock,
    private readonly policy: LuaServerOptions['approve'],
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
    const approval = this.policy ? await this.policy(call) : 'ask';
    if (approval === 'all') this.allowed.add(call.name);
    if (approval === 'all' || approval === true) return undefined;
    if (approval !== 'ask') return 'approval was refused, so the call was not made. Do not retry it.';

    if ('unavailable' in this.asker) {
      return `this destructive call needs approval, and nobody can be asked: ${this.asker.unavailable}. The call was not made.`;
    }
    const answer = this.dismissed ? 'dismissed' : await this.asker(question());
    if (answer === 'all') this.allowed.add(call.name);
    if (answer === 'all' || answer === 'once') return undefined;
    this.dismissed = answer === 'dismissed';
    return `the user ${answer === 'declined' ? 'declined' : 'did not give'} approval, so the call was not made. Do not retry it unless they ask.`;
  }
}
