import { currentLine, type LuaState, type LuaString, type Value } from '../lua';

export const SCRIPT_CHUNK = '=script';
export const PRELUDE_CHUNK = '=prelude';

/** Each `coroutine.wrap` or `error(e)` that a message passes through puts one more position before it. */
const POSITIONS = /^(?:(?:script|prelude):\d+: ){1,250}/;

export function withoutPositions(message: LuaString): LuaString {
  return message.replace(POSITIONS, '');
}

/** Finds the line of the script that is behind a call or an error. */
export class Lines {
  /** The task of `parallel` that is running, if any, with the line that started it. */
  task: { readonly thread: LuaState; readonly line: number | undefined } | undefined;
  private raised: { readonly error: Value; readonly line: number | undefined } | undefined;

  constructor(private readonly main: LuaState) {}

  /** The line that a thread has reached, or else the line that set it going. */
  current(thread: LuaState = this.task?.thread ?? this.main): number | undefined {
    return currentLine(thread, SCRIPT_CHUNK) ?? this.task?.line ?? currentLine(this.main, SCRIPT_CHUNK);
  }

  /** Notes where an error starts that cannot say so itself, since it may leave its coroutine before it is seen. */
  noteError(error: Value, line: number | undefined): void {
    this.raised = { error, line };
  }

  /** Where an error began. The thread's stack must still be as the error left it. */
  ofError(thread: LuaState, error: Value): number | undefined {
    if (this.raised && isSameError(error, this.raised.error)) return this.raised.line;
    const positions = typeof error === 'string' ? POSITIONS.exec(error)?.[0] : undefined;
    const innermost = positions?.match(/(?<=script:)\d{1,9}(?=:)/g)?.at(-1);
    return innermost === undefined ? this.current(thread) : Number(innermost);
  }
}

function isSameError(error: Value, original: Value): boolean {
  if (typeof error !== 'string' || typeof original !== 'string') return error === original;
  return error.endsWith(original) && withoutPositions(error) === withoutPositions(original);
}
