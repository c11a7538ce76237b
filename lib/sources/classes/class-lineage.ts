import { complain, type Site } from '../../catalog/definition-error';
import { type Usage, usagesOf } from '../../decorators/records';

export interface AnyClass {
  readonly name: string;
  readonly prototype: object;
}

/** A class and its ancestors, the base first. */
export function lineageOf(type: AnyClass): AnyClass[] {
  const lineage: AnyClass[] = [];
  for (let at: unknown = type; typeof at === 'function' && at.prototype; at = Object.getPrototypeOf(at)) {
    lineage.unshift(at);
  }
  return lineage;
}

const NO_USAGES: readonly Usage[] = [];

/** The uses of a decorator on a member, or with `undefined` on the class itself, in one class. */
export function ownUsages(
  type: AnyClass,
  member: string | symbol | undefined,
  decorator: Usage['decorator'],
): readonly Usage[] {
  const usages = usagesOf(member === undefined ? type : type.prototype).get(member);
  return usages === undefined ? NO_USAGES : usages.filter((usage) => usage.decorator === decorator);
}

/** The use of a decorator by the most derived class that has one. */
export function latestUsage(
  site: Site,
  lineage: readonly AnyClass[],
  member: string | symbol | undefined,
  decorator: Usage['decorator'],
): Usage | undefined {
  for (let at = lineage.length - 1; at >= 0; at -= 1) {
    const usages = ownUsages(lineage[at] as AnyClass, member, decorator);
    if (usages.length > 1) complain(site, `has @${decorator} more than once. Keep one.`);
    if (usages.length > 0) return usages[0];
  }
  return undefined;
}

/** A type as the compiler recorded it. Absent when the compiler recorded nothing. */
export type Design = { readonly type: unknown } | undefined;

/** What the most derived class that decorates the member recorded under `key`. */
export function designOf(lineage: readonly AnyClass[], member: string | symbol, key: string): Design {
  for (let at = lineage.length - 1; at >= 0; at -= 1) {
    const { prototype } = lineage[at] as AnyClass;
    const type: unknown = Reflect.getOwnMetadata(key, prototype, member);
    if (type !== undefined || Reflect.hasOwnMetadata(key, prototype, member)) return { type };
  }
  return undefined;
}

export function descriptorOf(
  lineage: readonly AnyClass[],
  member: string | symbol,
): PropertyDescriptor | undefined {
  const owner = lineage.findLast((type) => Object.hasOwn(type.prototype, member));
  return owner && Object.getOwnPropertyDescriptor(owner.prototype, member);
}
