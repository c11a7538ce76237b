import { isDeepStrictEqual } from 'node:util';
import { usagesOf } from '../../../decorators/records';
import type { DtoClass } from '../bindings';
import { type AnyClass, lineageOf } from '../class-lineage';
import { transformedMembers } from '../validators/transformer-storage';
import { ownValidations } from '../validators/validator-storage';

type Member = string | symbol;

/** What can be learnt of a DTO class without looking at any type. */
export interface DtoMembers {
  readonly lineage: readonly AnyClass[];
  /** Those with a decorator of ours, class-validator's or class-transformer's, inherited ones first. */
  readonly declared: readonly Member[];
  /** A new instance, which shows the initialisers. Absent if the constructor threw. */
  readonly sample?: object;
  readonly failure?: unknown;
}

export function readDtoMembers(dto: DtoClass): DtoMembers {
  const lineage = lineageOf(dto);
  let sample: object | undefined;
  let failure: unknown;
  try {
    sample = new dto();
  } catch (error) {
    failure = error;
  }
  const inOrder = new Set<Member>();
  for (const type of lineage) for (const member of mergeOrders(decoratedMembers(type))) inOrder.add(member);
  const declared = [...inOrder];
  // With useDefineForClassFields, an instance lists its fields exactly in their order in the source.
  const defined: Member[] = Object.keys(sample ?? {}).filter((key) => declared.includes(key));
  const others = declared.filter((member) => !defined.includes(member));
  const isComplete = others.every((member) => member in dto.prototype);
  return { lineage, declared: isComplete ? [...defined, ...others] : declared, sample, failure };
}

const dtoClasses = new WeakMap<object, boolean>();

/** Whether a class says which of its members may leave the server. */
export function isDtoClass(type: unknown): boolean {
  if (typeof type !== 'function') return false;
  const isDto =
    dtoClasses.get(type) ?? lineageOf(type).some((ancestor) => decoratedMembers(ancestor).flat().length > 0);
  dtoClasses.set(type, isDto);
  return isDto;
}

function decoratedMembers(type: AnyClass): Member[][] {
  const lists = [
    [...usagesOf(type.prototype).keys()],
    [...new Set(ownValidations(type).map(({ propertyName }) => propertyName))],
    ...transformedMembers(type),
  ];
  return lists.map((members) => members.filter((member) => member !== undefined));
}

/** Each library knows the order of only the members that it decorates. */
function mergeOrders(orders: Member[][]): Member[] {
  const [merged = [], ...others] = orders.sort((a, b) => b.length - a.length);
  for (const order of others) {
    let before = merged.length;
    for (const member of order.toReversed()) {
      const at = merged.indexOf(member);
      if (at < 0) merged.splice(before, 0, member);
      else before = at;
    }
  }
  return merged;
}

/** Whether an initialiser gives a new value each time, so that docs cannot quote it. */
export function isComputed(dto: DtoClass, property: string, initial: unknown): boolean {
  const again: unknown = Reflect.get(new dto(), property);
  if (initial !== again && !isDeepStrictEqual(initial, again)) return true;
  // Two instances made within one millisecond agree on the time, so only the source can tell.
  return lineageOf(dto).some((type) => {
    const source = Function.prototype.toString.call(type);
    return source.includes('Date') && readsClock(property).test(source);
  });
}

function readsClock(property: string): RegExp {
  const name = property.replace(/\W/g, '.');
  return new RegExp(`\\b${name}\\b"?\\s*[=,][^;\\n]*\\bDate(\\.now\\(|\\(\\))`);
}
