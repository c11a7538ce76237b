import { Opcode } from '../opcodes';
import { type Adaptation, replace } from './adaptation';

export const quickDispatch: Adaptation = {
  reason: 'V8 tries the cases of a switch one by one unless their labels are literals',
  edits: [
    replace('lvm', /case OP_(\w+):/g, (_, name) => `case ${Opcode[name as keyof typeof Opcode]}:`, 71),
    replace('lvm', 'lua_assert(ci === L.ci);', ''),
  ],
};
