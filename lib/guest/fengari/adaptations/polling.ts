import { spend } from '../hooks';
import { type Adaptation, replace } from './adaptation';

/** Calls and numeric loops poll in our own code; every other loop of a script goes through a jump. */
export const polling: Adaptation = {
  reason: 'a debug hook slows every instruction, and sees neither the compiler nor a new coroutine',
  uses: { spend },
  edits: [
    replace('lvm', 'ci.l_savedpc += i.sBx + e;', (jump) => `${jump} spend(1);`),
    replace('llex', 'ls.current = ls.z.zgetc();', (read) => `${read} spend(1);`),
  ],
};
