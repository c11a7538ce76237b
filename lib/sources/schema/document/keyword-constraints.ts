import { counted, REQUIREMENTS } from '../../../marshal/problems';
import { luaString } from '../../../text/lua-names';
import type { Variant } from './variant';

type Requirement = (limit: unknown) => string | undefined;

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

const BY_KEYWORD: Readonly<Record<string, Requirement>> = {
  ...REQUIREMENTS,
  exclusiveMinimum: (limit) => (typeof limit === 'number' ? `be greater than ${limit}` : undefined),
  exclusiveMaximum: (limit) => (typeof limit === 'number' ? `be less than ${limit}` : undefined),
  pattern: (pattern) => REQUIREMENTS.pattern(`/${String(pattern)}/`),
  format: (format) => {
    const name = String(format);
    return `be ${Object.hasOwn(FORMATS, name) ? FORMATS[name] : `in the format ${luaString(name)}`}`;
  },
  uniqueItems: (isUnique) => (isUnique === true ? REQUIREMENTS.uniqueItems() : undefined),
  minProperties: (limit) => `have at least ${counted(limit, 'field')}`,
  maxProperties: (limit) => `have at most ${counted(limit, 'field')}`,
};

/** Completes "must ...", for the keywords that limit a value. */
export function requirementOf(keyword: string, limit: unknown): string | undefined {
  return Object.hasOwn(BY_KEYWORD, keyword) && limit !== undefined ? BY_KEYWORD[keyword]?.(limit) : undefined;
}

/** The variant's limits as short phrases for the docs. */
export function constraintsOf({ parts }: Variant): string[] {
  const phrases = new Set<string>();
  for (const part of parts) {
    for (const keyword in part) {
      if (!Object.hasOwn(BY_KEYWORD, keyword)) continue;
      const limit = part[keyword];
      // Generators spell out the range of every integer, which tells a reader nothing.
      const isVacuous = typeof limit === 'number' && Math.abs(limit) >= Number.MAX_SAFE_INTEGER;
      const requirement = isVacuous ? undefined : requirementOf(keyword, limit);
      if (requirement !== undefined)
        phrases.add(requirement.replace(/^(be|have) /, '').replace(/^match/, 'matches'));
    }
  }
  return [...phrases];
}
