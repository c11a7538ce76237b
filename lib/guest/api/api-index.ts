import { type FieldSource, type NativeFunction, Table, type Value } from '../../lua';

/** The names of the API, arranged once so that a state makes only the functions that its script uses. */
export class ApiIndex {
  private readonly globals = new Set<string>();
  private readonly namespaces = new Map<string, Set<string>>();
  readonly writes: ReadonlySet<string>;

  constructor(
    readonly functions: readonly string[],
    writes: readonly string[] = [],
  ) {
    this.writes = new Set(writes);
    for (const name of functions) {
      const [first = '', field] = name.split('.');
      if (field === undefined) this.globals.add(first);
      else this.namespaces.set(first, (this.namespaces.get(first) ?? new Set<string>()).add(field));
    }
  }

  /** Whether a dotted name is an API function. */
  has(name: string): boolean {
    const [first = '', field] = name.split('.');
    return (field === undefined ? this.globals.has(first) : this.namespaces.get(first)?.has(field)) ?? false;
  }

  /** The globals of the API for one state. `bind` makes the function with a dotted name. */
  asGlobals(bind: (name: string) => NativeFunction): FieldSource {
    const get = (name: string): Value => {
      if (this.globals.has(name)) return bind(name);
      const fields = this.namespaces.get(name);
      if (!fields) return undefined;
      return Table.lazy({
        get: (field) => (fields.has(field) ? bind(`${name}.${field}`) : undefined),
        names: () => fields,
      });
    };
    return { get, names: () => [...this.globals, ...this.namespaces.keys()] };
  }
}
