import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import type { Progress } from '../evaluation/options';

/** What the SDK tells a handler about its request. */
export type RequestExtra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** The first reports all go out; after that, one in each interval, and any that completes its total. */
const UNTHROTTLED = 20;
const INTERVAL_MS = 100;
const SMALL_STEP = 0.001;

/** Sends progress to a client that asked for it. */
export function progressNotifier(extra: RequestExtra): ((progress: Progress) => void) | undefined {
  const progressToken = extra._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let last = -SMALL_STEP;
  let sent = 0;
  let sentAt = 0;
  return ({ done = NaN, total, message }) => {
    // The protocol wants a rising number, but each call of a script counts from its own start.
    const rises = Number.isFinite(done) && done > last;
    const completes = rises && done === total;
    if (sent >= UNTHROTTLED && !completes && performance.now() - sentAt < INTERVAL_MS) return;
    last = rises ? done : last + Math.max(SMALL_STEP, last * 1e-12);
    sent += 1;
    sentAt = performance.now();
    const params = {
      progressToken,
      progress: last,
      message,
      ...(rises && Number.isFinite(total) && { total }),
    };
    // A client that has gone away cancels the evaluation by other means.
    extra.sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}
