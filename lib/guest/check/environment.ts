import type { NameUses } from './name-uses';
import type { Variable } from './variable';

/**
 * What the state holds at a path from the globals, just before the script starts: a Lua type's name, or
 * undefined if a metatable or a value that is no table is in the way.
 */
export type TypeAt = (path: readonly string[]) => string | undefined;

/** Tells what a global is certain to be for as long as a script runs. */
export class Environment {
  constructor(
    private readonly script: NameUses,
    private readonly preludes: readonly NameUses[],
    private readonly typeAt: TypeAt,
  ) {}

  /** The type at a path, if neither the script nor a function of the prelude can change it. */
  fixedType(path: readonly string[]): string | undefined {
    const type = this.typeAt(path);
    const changes =
      mayChange(this.script, path, type, false) ||
      this.preludes.some((prelude) => mayChange(prelude, path, type, true));
    return changes ? undefined : type;
  }

  /** Whether calling this variable must fail because it, or the table that should hold it, does not exist. */
  isMissing({ path = [] }: Variable): boolean {
    let variable = this.script.globals;
    let missing = false;
    for (const [depth, name] of path.entries()) {
      variable = variable.field(name);
      missing ||= this.fixedType(path.slice(0, depth + 1)) === 'nil';
      if (missing && (variable.escapes || variable.probed)) return false;
    }
    return missing;
  }
}

function mayChange(
  uses: NameUses,
  path: readonly string[],
  type: string | undefined,
  hasRun: boolean,
): boolean {
  let variable: Variable | undefined = uses.globals;
  for (const [depth, name] of path.entries()) {
    if (variable.escapes || [...variable.methods].some((method) => method !== name)) return true;
    variable = variable.fields.get(name);
    if (!variable) return false;
    // A prelude has already run, so its own definition of this name is no later change.
    const isLast = depth === path.length - 1;
    const isDefinition = isLast ? type !== 'nil' : variable.onlyValue?.type === 'TableConstructorExpression';
    if (variable.writes.length > 0 && !(hasRun && isDefinition)) return true;
  }
  return false;
}
