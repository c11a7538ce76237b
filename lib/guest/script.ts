import { type Closure, compile, type LuaState, Opcode, toText } from '../lua';
import type { GuestOutcome } from '../sandbox/protocol';
import { SCRIPT_CHUNK } from './lines';

/** No expression starts like this, which saves most scripts a failed compilation. */
const STATEMENT = /^\s*(?:local|return|for|if|while|do|repeat)\b/;
const LONGEST_MESSAGE = 2000;

export interface Script {
  readonly closure: Closure;
  /** What was compiled, with the same lines as what was sent. */
  readonly source: string;
}

/** Compiles a script. As in Lua's own prompt, one that is a bare expression returns its value. */
export function compileScript(L: LuaState, code: string): Script | GuestOutcome {
  let message = '';
  for (const source of STATEMENT.test(code) ? [code] : [`return ${code}`, code]) {
    const closure = compile(L, source, SCRIPT_CHUNK);
    if (!('error' in closure)) return { closure: keepMainFrame(closure), source };
    message = toText(closure.error.slice(0, LONGEST_MESSAGE));
  }
  const [position = '', line] = /^script:(\d+): /.exec(message) ?? [];
  return { kind: 'syntax', message: message.slice(position.length), line: line ? Number(line) : undefined };
}

/** A tail call in `return helper()` would drop the only frame that knows a line of the script. */
function keepMainFrame(closure: Closure): Closure {
  for (const instruction of closure.p.code) {
    // The compiler leaves a tail call's other operands, and the return after it, as a plain call needs them.
    if (instruction.opcode === Opcode.TAILCALL) Object.assign(instruction, { opcode: Opcode.CALL });
  }
  return closure;
}
