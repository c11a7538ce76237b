import type { DefinitionProblem } from '../catalog/definition-error';
import { readServerOptions, wholeNumber } from '../catalog/option-checker';
import type { Limits } from '../sandbox/limits';

const MIB = 1024 * 1024;

/** The upper ends are what timers, V8 strings and the call stack can hold. */
const RANGES: Record<keyof Limits, { default?: number; min: number; max: number }> = {
  timeoutMs: { default: 30_000, min: 1, max: 2 ** 31 - 1 },
  memoryMb: { default: 512, min: 32, max: 65_536 },
  maxCalls: { default: 1000, min: 1, max: Number.MAX_SAFE_INTEGER },
  outputChars: { default: 24_000, min: 500, max: 64 * MIB },
  codeBytes: { default: MIB, min: 1, max: 64 * MIB },
  valueBytes: { default: 32 * MIB, min: 64, max: 256 * MIB },
  valueDepth: { default: 64, min: 2, max: 500 },
  sandboxes: { default: 16, min: 1, max: 1024 },
  queue: { default: 256, min: 0, max: 1_000_000 },
  // The defaults of these two follow from other things, so the pool works them out.
  queueMs: { min: 1, max: 2 ** 31 - 1 },
  inFlightBytes: { min: 1024, max: Number.MAX_SAFE_INTEGER },
};

const KINDS = Object.fromEntries(
  Object.entries(RANGES).map(([name, range]) => {
    const kind = wholeNumber(range.min, range.max);
    return [
      name,
      { ...kind, expected: `${kind.expected}, or leave it out for ${range.default ?? 'the default'}` },
    ];
  }),
);

const DEFAULTS = Object.fromEntries(Object.entries(RANGES).map(([name, range]) => [name, range.default]));

/** Fills in the defaults, and says what is wrong with each setting that makes no sense. */
export function resolveLimits(given: Partial<Limits> = {}): {
  limits: Limits;
  problems: DefinitionProblem[];
} {
  const problems: DefinitionProblem[] = [];
  const limits = { ...DEFAULTS, ...readServerOptions('limits.', given, KINDS, problems) };
  return { limits: limits as Record<keyof Limits, number>, problems };
}
