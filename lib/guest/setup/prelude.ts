import {
  type Closure,
  compile,
  type Instruction,
  type LuaState,
  Opcode,
  type Prototype,
  toText,
} from '../../lua';
import { createState } from '../../lua/libraries';
import type { Host } from '../host';
import { PRELUDE_CHUNK } from '../lines';
import { describeError, protectedCall } from '../protected-call';

/** One source of the author's prelude, compiled once and run in every state. */
export class Prelude {
  private readonly compiled: Closure | { error: string };
  private readonly prototypes: Prototype[];
  private readonly constructors: Instruction[];

  constructor(source: string) {
    this.compiled = compile(createState(), source, PRELUDE_CHUNK);
    this.prototypes = 'error' in this.compiled ? [] : withNested(this.compiled.p);
    this.constructors = this.prototypes.flatMap(({ code }) =>
      code.filter(({ opcode }) => opcode === Opcode.NEWTABLE),
    );
  }

  /** Gives a message if the prelude fails. */
  run(host: Host): string | undefined {
    if ('error' in this.compiled) return toText(this.compiled.error);
    const ending = protectedCall(host, instantiate(host.state, this.compiled.p));
    if (!('error' in ending)) return undefined;
    const message = describeError(host, ending.error, true);
    return message.startsWith('prelude:') ? message : `prelude: ${message}`;
  }

  /** Clears the caches in the compiled prelude, which would keep a finished script's data alive. */
  forgetRun(): void {
    for (const prototype of this.prototypes) Object.assign(prototype, { cache: null });
    for (const instruction of this.constructors) instruction.layout = null;
  }
}

function withNested(prototype: Prototype): Prototype[] {
  return [prototype, ...prototype.p.flatMap(withNested)];
}

/** Loads compiled code into a state: it compiles an empty chunk there, and swaps the code in. */
function instantiate(L: LuaState, prototype: Prototype): Closure {
  return Object.assign(compile(L, '', PRELUDE_CHUNK) as Closure, { p: prototype });
}
