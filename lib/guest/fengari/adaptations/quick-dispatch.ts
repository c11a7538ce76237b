import { Opcode } from '../opcodes';
import { iterateInPlace } from '../runtime/loops';
import { type Adaptation, replace } from './adaptation';

export const quickDispatch: Adaptation = {
  reason: 'the interpreter spends much of its time on finding and checking the next thing to do',
  uses: { iterateInPlace },
  edits: [
    // V8 tries the cases of a switch one by one unless their labels are literals.
    replace('lvm', /case OP_(\w+):/g, (_, name) => `case ${Opcode[name as keyof typeof Opcode]}:`, 71),
    replace('lvm', /lua_assert\(.*\);/g, '', 10),
    replace(
      'lvm',
      /let cb = ra \+ 3;[^]*?L\.top = ci\.top;/g,
      (call) => `if (!iterateInPlace(L, ra, i.C)) { ${call} }`,
    ),
  ],
};
