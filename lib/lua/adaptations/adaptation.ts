import type * as Runtime from '../runtime';

/** One change to the text of one of fengari's modules. */
export interface Edit {
  /** The file's name, without `.js`. */
  readonly module: string;
  /** A text or a global pattern. */
  readonly find: string | RegExp;
  readonly put: string | ((match: string, ...groups: string[]) => string);
  /** How often `find` must occur. */
  readonly times: number;
}

/** The changes that serve one purpose. */
export interface Adaptation {
  readonly reason: string;
  readonly edits: readonly Edit[];
  /** Our functions that the edits call. Each is a variable of that name in the modules that are edited. */
  readonly uses?: readonly (keyof typeof Runtime)[];
  /** Modules that are left out, each with the object of ours that takes its place. */
  readonly standIns?: Readonly<Record<string, keyof typeof Runtime>>;
}

/** Replaces each of the `times` occurrences of `find`. */
export function replace(module: string, find: Edit['find'], put: Edit['put'], times: number = 1): Edit {
  return { module, find, put, times };
}

/** Replaces text in the module that holds the interpreter's loop. */
export function inInterpreter(find: Edit['find'], put: Edit['put'], times?: number): Edit {
  return replace('lvm', find, put, times);
}

/** Gives one of a module's top-level functions another definition. */
export function redefine(module: string, name: string, definition: string): Edit {
  const whole = new RegExp(`^const ${name} = (?:Math\\.imul \\|\\| )?function[^]*?^};`, 'gm');
  return replace(module, whole, `const ${name} = ${definition};`);
}

/** Gives one of the interpreter's instructions another body. */
export function reimplement(opcode: string, body: string): Edit {
  const whole = new RegExp(`^ {12}case ${opcode}: {[^]*?^ {12}}`, 'gm');
  const indent = (line: string): string => ' '.repeat(12) + line;
  return replace(
    'lvm',
    whole,
    [`case ${opcode}: {`, `    ${body}`, '    break;', '}'].map(indent).join('\n'),
  );
}

/** Applies an edit, or fails if the text is not as the edit expects. */
export function applyEdit(source: string, edit: Edit, reason: string): string {
  let found = 0;
  const edited = source.replaceAll(edit.find, (match: string, ...groups: string[]) => {
    found++;
    return typeof edit.put === 'string' ? edit.put : edit.put(match, ...groups);
  });
  if (found !== edit.times) {
    throw new Error(
      `Cannot adapt fengari's ${edit.module}.js (${reason}): ` +
        `expected ${String(edit.find)} ${edit.times} times, found it ${found} times.`,
    );
  }
  return edited;
}
