import type { Runtime } from './runtime';

export interface ExampleReport {
  /** Where each failure is, and its error. */
  readonly failures: readonly string[];
  readonly ran: number;
  readonly compiled: number;
  /** Whether a guard kept some example from running. `check` has no credentials. */
  readonly isGuarded: boolean;
}

/**
 * Loads the prelude and setup modules, looks for the functions that `documentation` describes, compiles
 * every example, and runs those that call only `read` functions, holding results to their constraints.
 */
export async function checkExamples(runtime: Runtime): Promise<ExampleReport> {
  // Mounted functions, and so their scopes, are known only after the start.
  await runtime.start();
  const auth = runtime.author;
  const bare = await runtime.evaluate('', { auth });
  if (!bare.ok) return { failures: [bare.text], ran: 0, compiled: 0, isGuarded: false };

  const { functions } = runtime.catalogFor(auth);
  const failures: string[] = [];
  let ran = 0;
  let compiled = 0;
  let isGuarded = false;
  for (const fn of functions.values()) {
    if (fn.kind === 'guest') {
      const { value } = await runtime.evaluate(`return ${fn.name} ~= nil`, { auth });
      if (value !== true)
        failures.push(`${fn.name} is documented, but no prelude or setup module defines it.`);
    }
    const faults = fn.kind === 'api' ? (fn.binding.checkDefinition?.() ?? []) : [];
    failures.push(...faults.map((fault) => `${fn.name} ${fault}`));
    for (const [index, example] of fn.examples.entries()) {
      let result = await runtime.evaluate(example, { auth, compileOnly: true });
      const onlyReads =
        result.ok &&
        (result.value as string[]).every((name) => {
          const used = functions.get(name);
          return used?.kind === 'api' && used.effect === 'read';
        });
      if (onlyReads) result = await runtime.evaluate(example, { auth, checkResults: true, readOnly: true });
      const isRefused = result.error?.kind === 'denied' && fn.kind === 'api' && fn.admit !== undefined;
      isGuarded ||= isRefused;
      if (isRefused) compiled += 1;
      else if (!result.ok) failures.push(`${fn.name}, example ${index + 1}: ${result.text}`);
      else if (fn.kind === 'api' && fn.service === runtime.about.builtins) continue;
      else if (onlyReads) ran += 1;
      else compiled += 1;
    }
  }
  return { failures, ran, compiled, isGuarded };
}
