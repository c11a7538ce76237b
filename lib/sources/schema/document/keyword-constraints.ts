import { luaString } from '../../../text/lua-names';
import { KNOWN_RULES } from '../../classes/validators/known-rules';
import type { Variant } from './variant';

type Demand = (limit: unknown) => string | undefined;

/** A keyword that means what one of class-validator's rules means is worded as that rule is. */
const asRule =
  (name: string): Demand =>
  (limit) =>
    KNOWN_RULES.get(name)?.demand?.([limit]);

const FORMATS: Readonly<Record<string, string>> = {
  'date-time': 'an RFC 3339 date and time such as "2024-05-31T09:30:00Z"',
  date: 'a date such as "2024-05-31"',
  time: 'a time with its zone such as "09:30:00Z"',
  duration: 'an ISO 8601 duration such as "PT90M"',
  email: 'an email address',
  uri: 'an absolute URI',
  url: 'a URL',
  uuid: 'a UUID',
};

const fieldCount = (limit: unknown): string => `${String(limit)} field${limit === 1 ? '' : 's'}`;

const DEMANDS: Readonly<Record<string, Demand>> = {
  minimum: asRule('min'),
  maximum: asRule('max'),
  exclusiveMinimum: (limit) => (typeof limit === 'number' ? `be greater than ${limit}` : undefined),
  exclusiveMaximum: (limit) => (typeof limit === 'number' ? `be less than ${limit}` : undefined),
  multipleOf: asRule('isDivisibleBy'),
  minLength: asRule('minLength'),
  maxLength: asRule('maxLength'),
  pattern: (pattern) => `match the regular expression /${String(pattern)}/`,
  format: (format) => {
    const name = String(format);
    return `be ${Object.hasOwn(FORMATS, name) ? FORMATS[name] : `in the format ${luaString(name)}`}`;
  },
  minItems: asRule('arrayMinSize'),
  maxItems: asRule('arrayMaxSize'),
  uniqueItems: (isUnique) => (isUnique === true ? 'have no duplicates' : undefined),
  minProperties: (limit) => `have at least ${fieldCount(limit)}`,
  maxProperties: (limit) => `have at most ${fieldCount(limit)}`,
};

/** Completes "must ...", for the keywords that limit a value. */
export function demandOf(keyword: string, limit: unknown): string | undefined {
  return Object.hasOwn(DEMANDS, keyword) && limit !== undefined ? DEMANDS[keyword]?.(limit) : undefined;
}

/** The variant's limits as short phrases for the docs. */
export function constraintsOf({ parts }: Variant): string[] {
  const phrases = new Set<string>();
  for (const part of parts) {
    for (const [keyword, limit] of Object.entries(part)) {
      // Generators spell out the range of every integer, which tells a reader nothing.
      const isVacuous = typeof limit === 'number' && Math.abs(limit) >= Number.MAX_SAFE_INTEGER;
      const demand = isVacuous ? undefined : demandOf(keyword, limit);
      if (demand !== undefined) phrases.add(demand.replace(/^(be|have) /, '').replace(/^match/, 'matches'));
    }
  }
  return [...phrases];
}
