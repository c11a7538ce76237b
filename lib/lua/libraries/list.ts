import {
  argument,
  getWithMetamethods,
  type Integer,
  lengthOfArgument,
  type LuaState,
  metafield,
  noteListUse,
  setWithMetamethods,
  spend,
  Table,
  tableArgument,
  type Value,
} from '../index';

type Need = '__index' | '__newindex' | '__len';

/** A list argument of the table library, which honours metamethods where there are any. */
export class List {
  private readonly target: Value;

  /** @param needs The metamethods that let a value which is no table stand for one. */
  constructor(
    private readonly L: LuaState,
    private readonly position: number,
    needs: readonly Need[],
  ) {
    const target = (this.target = argument(L, position));
    if (target instanceof Table) return;
    if (needs.some((name) => metafield(L, target, name) === undefined)) tableArgument(L, position);
  }

  length(): Integer {
    const target = this.target;
    if (!(target instanceof Table) || target.metatable !== null)
      return lengthOfArgument(this.L, this.position);
    noteListUse(this.L, target);
    return target.length();
  }

  get(index: Integer): Value {
    spend(1);
    const target = this.target;
    if (target instanceof Table && target.metatable === null) return target.get(index);
    return getWithMetamethods(this.L, target, index);
  }

  set(index: Integer, value: Value): void {
    const target = this.target;
    if (target instanceof Table && target.metatable === null) target.set(index, value);
    else setWithMetamethods(this.L, target, index, value);
  }
}

export const READ: readonly Need[] = ['__index'];
export const WRITE: readonly Need[] = ['__newindex'];
export const READ_ALL: readonly Need[] = ['__index', '__len'];
export const CHANGE: readonly Need[] = ['__index', '__newindex', '__len'];
