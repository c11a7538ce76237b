import type { ValueType } from '../../../catalog/model';
import { alternativesOf, itemOf } from '../../../catalog/value-types';
import type { Rule } from '../bindings';
import { type AnyClass, lineageOf } from '../class-lineage';
import { LITERAL_RULES } from '../validators/known-rules';
import { hasOwnJson, isDtoClass } from './dto-members';
import { builtInName } from './read-type-expression';

/** What a handler's code sees, for each kind of type. */
function domainsOf(type: ValueType): string[] {
  if (type.kind === 'nullable' || type.kind === 'union') return alternativesOf(type).flatMap(domainsOf);
  if (type.kind === 'enum') return type.values.map((value) => typeof value);
  if (type.kind === 'integer') return ['number'];
  return [type.kind === 'map' ? 'object' : type.kind];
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
  if (name === undefined && hasOwnJson(annotation)) return undefined;
  const promised = name === undefined ? 'object' : ANNOTATED_DOMAINS.get(name);
  const actual = domainsOf(type).find((domain) => domain !== promised && domain !== 'json');
  const made = actual === undefined ? unrelatedClass(type, annotation) : noun(actual);
  if (promised === undefined || made === undefined) return undefined;
  return `is annotated as ${annotation.name}, but its decorators make it ${made}. Make the two agree.`;
}

/** The name of the DTO class that `type` builds, if the annotation is another that it has no kinship with. */
function unrelatedClass(type: ValueType, annotation: AnyClass): string | undefined {
  const dto = type.kind === 'object' ? type.shape.binding?.dto : undefined;
  if (dto === undefined || !isDtoClass(annotation)) return undefined;
  return lineageOf(dto).includes(annotation) || lineageOf(annotation).includes(dto) ? undefined : dto.name;
}

/** Says so if no value of `type` could pass the rule. */
export function contradictsRule(type: ValueType, rule: Rule): string | undefined {
  if (type.kind === 'json') return undefined;
  const domains = rule.each ? itemsOf(type, rule).flatMap(domainsOf) : domainsOf(type);
  if (domains.some((domain) => canPass(rule, domain))) return undefined;
  const decorator = `@${rule.name === 'isLength' ? 'Length' : rule.name.replace(/^./, (first) => first.toUpperCase())}`;
  if (domains.length === 0)
    return `has ${decorator} with { each: true }, but is not a list or a map. Remove each.`;
  const fix =
    !rule.each && itemOf(type) ? 'To check its items, add { each: true }.' : 'Remove it, or change the type.';
  const subject = rule.each ? 'each of its items is' : 'it is';
  return `has ${decorator}, which can never pass, because ${subject} ${noun(domains[0] ?? 'value')}. ${fix}`;
}

function canPass(rule: Rule, domain: string): boolean {
  if (domain === 'json') return true;
  if (rule.domain !== undefined) return rule.domain === domain;
  return rule.custom || !LITERAL_RULES.has(rule.name) || ['string', 'number', 'boolean'].includes(domain);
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
