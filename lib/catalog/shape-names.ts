import type { ApiFunction } from './model';
import type { Placed } from './service-part';
import { collectShapes } from './value-types';

/** Hands out class names that nothing else in the catalog has. */
export class ShapeNames {
  private taken: Set<string> | undefined;

  /** `others` are the functions whose shapes already have names. */
  constructor(private readonly others: readonly Placed<ApiFunction>[]) {}

  /** `files.read_file` and `args` give `FilesReadFileArgs`. */
  claim(functionName: string, role: string): string {
    const words = `${functionName} ${role}`.match(/[A-Za-z0-9]+/g) ?? [];
    const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
    const wanted = /^[A-Z]/.test(joined) ? joined : `Table${joined}`;
    this.taken ??= this.namesInUse();
    let name = wanted;
    for (let number = 2; this.taken.has(name); number += 1) name = `${wanted}${number}`;
    this.taken.add(name);
    return name;
  }

  private namesInUse(): Set<string> {
    const types = this.others.flatMap(({ value: { parameters, returns } }) => [
      ...parameters.map(({ type }) => type),
      ...(returns ? [returns] : []),
    ]);
    return new Set(collectShapes(types, new Set()).map(({ name }) => name));
  }
}
