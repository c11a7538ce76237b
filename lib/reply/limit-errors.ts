import { type Limits, queueMsOf } from '../sandbox/limits';
import type { EvaluationError } from './result';

/** The calls that were waiting for their handlers when an evaluation was cut short. */
type Waiting = readonly { readonly name: string; readonly line?: number }[];

function waitingFor(waiting: Waiting): string {
  const names = [...new Set(waiting.map((call) => call.name))];
  return names.length === 0 ? '' : ` while waiting for ${names.slice(0, 5).join(', ')}`;
}

export function timeoutError({ timeoutMs }: Limits, waiting: Waiting): EvaluationError {
  const advice =
    waiting.length > 0
      ? 'Ask for less in each call, overlap calls with parallel_map, or split the work between scripts.'
      : 'Look for a loop that never ends or a pattern that backtracks, or do less in one script.';
  return {
    kind: 'timeout',
    message: `the time limit of ${timeoutMs} ms (timeoutMs) was reached${waitingFor(waiting)}. ${advice}`,
    line: waiting[0]?.line,
  };
}

export function callTimeoutError({ name, line }: Waiting[number], timeoutMs: number): EvaluationError {
  const message = `${name}: this function's own time limit of ${timeoutMs} ms was reached. Ask for less in each call.`;
  return { kind: 'timeout', message, line };
}

export function sleepError({ timeoutMs }: Limits, leftMs: number, line?: number): EvaluationError {
  const left = Math.max(0, Math.floor(leftMs / 100) / 10);
  return {
    kind: 'timeout',
    message: `sleep: only ${left} s are left of the time limit of ${timeoutMs} ms (timeoutMs). It takes seconds. To wait longer, return what you need to go on, and check again in another script.`,
    line,
  };
}

export function cancelledError(cause: string, waiting: Waiting): EvaluationError {
  return { kind: 'cancelled', message: `${cause}${waitingFor(waiting)}.`, line: waiting[0]?.line };
}

export function memoryError({ memoryMb }: Limits, line: number | undefined): EvaluationError {
  return {
    kind: 'memory',
    message: `the memory limit of ${memoryMb} MB (memoryMb) was reached. Keep less at once: work a page at a time, and keep totals rather than rows.`,
    line,
  };
}

export function callLimitError({ maxCalls }: Limits, line: number | undefined): EvaluationError {
  return {
    kind: 'call-limit',
    message: `the call limit of ${maxCalls} API calls (maxCalls) was reached. Use filters or larger pages, or split the work between scripts.`,
    line,
  };
}

export function codeSizeError({ codeBytes }: Limits): EvaluationError {
  return {
    kind: 'size-limit',
    message: `the script is past the size limit of ${codeBytes} bytes (codeBytes), so nothing ran. Send a shorter one, and fetch data through the API.`,
  };
}

/** `subject` is what was too large, such as "the result". */
export function valueLimitText(limits: Limits, limit: 'valueBytes' | 'valueDepth', subject: string): string {
  return limit === 'valueBytes'
    ? `${subject} is past the size limit of ${limits.valueBytes} bytes (valueBytes). Use less data at a time.`
    : `${subject} is nested past the depth limit of ${limits.valueDepth} levels (valueDepth). Use a flatter structure.`;
}

export function noRoomError({ timeoutMs }: Limits): EvaluationError {
  return {
    kind: 'timeout',
    message: `the time limit of ${timeoutMs} ms (timeoutMs) was reached while waiting to send a value, because the server holds too many at once (inFlightBytes). Send less at a time.`,
  };
}

export function busyError(limits: Limits, cause?: 'share' | 'deadline' | 'deadlock'): EvaluationError {
  const { sandboxes, queue } = limits;
  if (cause === 'deadlock') {
    const message = `a handler called evaluate, and all ${sandboxes} sandboxes are held by scripts that wait for such handlers (sandboxes). Nothing ran.`;
    return { kind: 'busy', message };
  }
  const reason = {
    full: `${sandboxes} scripts are running and ${queue} are waiting (sandboxes, queue)`,
    share: 'too many of your own scripts are running or waiting (sandboxes, queue)',
    deadline: `no sandbox became free within ${queueMsOf(limits)} ms (queueMs)`,
  }[cause ?? 'full'];
  return {
    kind: 'busy',
    message: `the server is busy: ${reason}. Nothing ran; send the same script again shortly.`,
  };
}
