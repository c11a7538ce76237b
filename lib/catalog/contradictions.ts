import type { Rule } from './bindings';
import type { ValueType } from './model';
import { builtInName } from './read-type-expression';
import { alternativesOf, itemOf } from './value-types';

/** What a handler's code sees, for each kind of type. */
function domainsOf(type: ValueType): string[] {
  return alternativesOf(type).flatMap((member) => {
    if (member.kind === 'enum') return member.values.map((value) => typeof value);
    if (member.kind === 'integer') return ['number'];
    return [member.kind === 'map' ? 'object' : member.kind];
  });
}

const ANNOTATED_DOMAINS = new Map([
  ['String', 'string'],
  ['Number', 'number'],
  ['Boolean', 'boolean'],
  ['BigInt', 'bigint'],
  ['Date', 'date'],
  ['Buffer', 'bytes'],
  ['Uint8Array', 'bytes'],
  ['Array', 'list'],
  ['Set', 'list'],
  ['Map', 'object'],
]);

/** Says so if values of `type` cannot be what the TypeScript annotation promises. */
export function contradictsAnnotation(type: ValueType, annotation: unknown): string | undefined {
  if (typeof annotation !== 'function') return undefined;
  const name = builtInName(annotation);
  const promised = name === undefined ? 'object' : ANNOTATED_DOMAINS.get(name);
  const actual = domainsOf(type).find((domain) => domain !== promised && domain !== 'json');
  if (promised === undefined || actual === undefined) return undefined;
  return `is annotated as ${annotation.name}, but its decorators make it ${noun(actual)}. Make the two agree.`;
}

/** Says so if no value of `type` could pass the rule. */
export function contradictsRule(type: ValueType, rule: Rule): string | undefined {
  if (domainsOf(type).includes('json')) return undefined;
  const decorator = `@${rule.name === 'isLength' ? 'Length' : rule.name.replace(/^./, (first) => first.toUpperCase())}`;
  const targets = rule.each ? itemsOf(type, rule) : [type];
  if (targets.length === 0)
    return `has ${decorator} with { each: true }, but is not a list or a map. Remove each.`;
  const domains = targets.flatMap(domainsOf);
  if (rule.domain === undefined) {
    const compares = !rule.custom && ['isEnum', 'isIn', 'equals'].includes(rule.name);
    if (!compares || domains.some((domain) => ['string', 'number', 'boolean', 'json'].includes(domain)))
      return undefined;
  } else if (domains.includes(rule.domain) || domains.includes('json')) {
    return undefined;
  }
  const fix =
    !rule.each && itemOf(type) ? 'To check its items, add { each: true }.' : 'Remove it, or change the type.';
  const subject = rule.each ? 'each of its items is' : 'it is';
  return `has ${decorator}, which can never pass, because ${subject} ${noun(domains[0] ?? 'value')}. ${fix}`;
}

/** A rule for single values reaches through nested lists. */
export function reachesLeaves(rule: Rule): boolean {
  return !rule.custom && rule.domain !== 'list' && rule.domain !== 'object';
}

function itemsOf(type: ValueType, rule: Rule): ValueType[] {
  const items = alternativesOf(type).flatMap((member) => itemOf(member) ?? []);
  return items.flatMap((item) => (reachesLeaves(rule) && itemOf(item) ? itemsOf(item, rule) : [item]));
}

function noun(domain: string): string {
  if (domain === 'bytes') return 'a Buffer';
  return domain === 'object' ? 'an object' : `a ${domain}`;
}
