import type { Adaptation } from './adaptation';
import { cFloats } from './c-floats';
import { compactTables } from './compact-tables';
import { handInlining } from './hand-inlining';
import { libraryTables } from './library-tables';
import { nativeStrings } from './native-strings';
import { polling } from './polling';
import { quickDispatch } from './quick-dispatch';
import { realErrors } from './real-errors';
import { reusedStack } from './reused-stack';
import { textOnly } from './text-only';
import { watchers } from './watchers';
import { wideIntegers } from './wide-integers';

/** Every change to fengari, in the order in which they are applied. Each has a spec of the same name. */
export const adaptations: readonly Adaptation[] = [
  wideIntegers,
  cFloats,
  nativeStrings,
  compactTables,
  reusedStack,
  realErrors,
  polling,
  textOnly,
  libraryTables,
  watchers,
  quickDispatch,
  handInlining,
];
