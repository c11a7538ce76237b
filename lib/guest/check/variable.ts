import type { Expression } from 'luaparse';

/** All that a chunk does with one local, one global, or one named field of either. */
export class Variable {
  /** Each value assigned; undefined stands for one that has no expression, such as a parameter. */
  readonly writes: (Expression | undefined)[] = [];
  readonly fields = new Map<string, Variable>();
  /** The fields called with a colon, each of which receives the table itself. */
  readonly methods = new Set<string>();
  /** Its value is tested, stored or passed on, or it is indexed with a computed key. */
  escapes = false;
  /** It appears inside a function under `pcall`, perhaps to find out whether it exists. */
  probed = false;

  /** `path` leads here from the globals, and is undefined for what hangs from a local. */
  constructor(
    readonly path?: readonly string[],
    readonly table?: Variable,
  ) {}

  field(name: string): Variable {
    let field = this.fields.get(name);
    if (!field) this.fields.set(name, (field = new Variable(this.path && [...this.path, name], this)));
    return field;
  }

  /** The expression that gives it its value, if there is only one. */
  get onlyValue(): Expression | undefined {
    return this.writes.length === 1 ? this.writes[0] : undefined;
  }
}
