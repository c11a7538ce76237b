// What a reply says of a resume, a preview and a transaction.
import { shorten } from '../text/cut-text';
import type { EvaluationError } from './result';

interface Recorded {
  readonly name: string;
  readonly args: string;
}

const callText = ({ name, args }: Recorded): string => `${name}(${shorten(args, 200)})`;
const writes = (count: number): string => `${count} write${count === 1 ? '' : 's'}`;

/** In a small reply the room is better spent on the list of writes. */
export const resumeOffer = (handle: string, replyChars = Infinity): string =>
  replyChars < 2000
    ? `resume = "${handle}"`
    : `To make only the other writes, send the whole corrected script with resume = "${handle}".`;

export function noResumeError(cause: string, isServers: boolean): EvaluationError {
  return {
    kind: isServers ? 'internal' : 'argument',
    message: `nothing ran, as the script cannot be resumed: ${cause}. Without resume it would repeat its writes, so check first which were made.`,
  };
}

const WRITE_THE_REST = 'write a script that makes only what remains, and run it without resume.';

/** `isSame` says that the arguments are equal. */
export function doubtText(
  call: Recorded,
  earlier: Recorded & { readonly outcome: string },
  isSame: boolean,
): string {
  const [own, other] = [callText(call), callText(earlier)];
  if (isSame && earlier.outcome === 'unknown')
    return `${own} may or may not have happened in the earlier script, so it was not repeated. Check. Then leave it out of the script, and if it had not happened, make it in another, without resume.`;
  if (isSame || call.name !== earlier.name)
    return `the script was stopped at ${own}. It skips items that the earlier one dealt with, so the recorded ${other} may be another item's. Check, then ${WRITE_THE_REST}`;
  const fate = earlier.outcome === 'completed' ? 'completed' : 'may have happened';
  return `${own} was not made, as it may repeat ${other} of the earlier script, which ${fate}. Call that first, with just those arguments, or ${WRITE_THE_REST}`;
}

export const LOST_RESULT =
  'this write completed in the earlier script and was not repeated, but its result was not recorded.';

export function resumeNote(replays: number, unclaimed: readonly Recorded[]): string {
  const [first] = unclaimed;
  const rest = first
    ? ` It did not ask for ${writes(unclaimed.length)} that the earlier script made or may have made, such as ${callText(first)}.`
    : '';
  return `[Resumed: ${writes(replays)} had completed before, and ${replays === 1 ? 'was' : 'were'} not repeated.${rest}]`;
}

export function previewEndNote(name: string, line: number | undefined): string {
  const place = line === undefined ? 'at its last line' : `at line ${line}`;
  return `The preview ended ${place}, where the script needs the result of ${name}. What follows is not shown.`;
}

export const PLAN_DECLINED: EvaluationError = {
  kind: 'denied',
  message: 'the user did not approve the plan, so the script was stopped. Do not retry it unless they ask.',
};

export const lostReplyText = (writesText: string, handle: string | undefined): string =>
  [
    '[The reply to an earlier script did not reach you.]',
    writesText,
    handle ? resumeOffer(handle) : [],
    '[This reply follows.]',
  ]
    .flat()
    .join('\n');
