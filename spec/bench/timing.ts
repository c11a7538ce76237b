export function percentile(values: readonly number[], share: number) {
  return [...values].sort((a, b) => a - b)[Math.floor(share * (values.length - 1))]!;
}

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * The median of what each sampler resolves to. They take turns, so that a change in the machine's load
 * falls on all alike, and the first third of the rounds only warms them up.
 */
export async function medians(samplers: (() => Promise<number>)[], rounds: number) {
  const samples = samplers.map((): number[] => []);
  for (let round = -Math.ceil(rounds / 2); round < rounds; round++) {
    for (const [index, sample] of samplers.entries()) {
      const value = await sample();
      if (round >= 0) samples[index]!.push(value);
    }
  }
  return samples.map((values) => percentile(values, 0.5));
}
