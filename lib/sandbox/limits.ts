/** What one evaluation may use. A script that passes a limit ends with an error that names it. */
export interface Limits {
  /** Wall-clock time, handlers included and waiting for a person's approval excluded. Default 30,000. */
  readonly timeoutMs: number;
  /** Memory of one script, heap and string buffers together. Default 512. */
  readonly memoryMb: number;
  /** API calls in one evaluation. Default 1,000. */
  readonly maxCalls: number;
  /** Length of every tool's reply. Default 24,000. */
  readonly outputChars: number;
  /** Size of a script in UTF-8. Default 1 MiB. */
  readonly codeBytes: number;
  /** Size of one argument list or result, shared references counted each time. Default 32 MiB. */
  readonly valueBytes: number;
  /** Nesting of one argument list or result. Default 64. */
  readonly valueDepth: number;
  /** Evaluations that run at once, each in its own process. Default 16. */
  readonly sandboxes: number;
  /** Evaluations that may wait for a sandbox; further ones are told that the server is busy. Default 256. */
  readonly queue: number;
}

const MIB = 1024 * 1024;

/** The upper ends are what timers, V8 strings and the call stack can hold. */
const RANGES: Record<keyof Limits, { default: number; min: number; max: number }> = {
  timeoutMs: { default: 30_000, min: 1, max: 2 ** 31 - 1 },
  memoryMb: { default: 512, min: 32, max: 65_536 },
  maxCalls: { default: 1000, min: 1, max: Number.MAX_SAFE_INTEGER },
  outputChars: { default: 24_000, min: 500, max: 64 * MIB },
  codeBytes: { default: MIB, min: 1, max: 64 * MIB },
  valueBytes: { default: 32 * MIB, min: 64, max: 256 * MIB },
  valueDepth: { default: 64, min: 2, max: 500 },
  sandboxes: { default: 16, min: 1, max: 1024 },
  queue: { default: 256, min: 0, max: 1_000_000 },
};

/** Fills in the defaults, and says what is wrong with each setting that makes no sense. */
export function resolveLimits(given: Partial<Limits> = {}): {
  limits: Limits;
  problems: { place: string; message: string }[];
} {
  const names = Object.keys(RANGES) as (keyof Limits)[];
  const problems = Object.keys(given)
    .filter((name) => !Object.hasOwn(RANGES, name))
    .map((name) => ({ place: `limits.${name}`, message: `is not a limit. Use one of ${names.join(', ')}.` }));
  const limits = {} as Record<keyof Limits, number>;
  for (const name of names) {
    const { min, max, default: fallback } = RANGES[name];
    const value = given[name] === undefined ? fallback : given[name];
    const valid = Number.isInteger(value) && value >= min && value <= max;
    limits[name] = valid ? value : fallback;
    if (!valid) {
      const got = typeof value === 'string' ? `"${value as string}"` : String(value);
      problems.push({
        place: `limits.${name}`,
        message: `is ${got}. Give a whole number from ${min} to ${max}, or leave it out for ${fallback}.`,
      });
    }
  }
  return { limits, problems };
}
