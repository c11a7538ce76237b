import { counted, REQUIREMENTS } from '../../../marshal/problems';
import { luaString } from '../../../text/lua-names';
import type { RuleDomain } from '../bindings';

/** What we know of one of class-validator's own constraints. */
export interface KnownRule {
  readonly domain?: RuleDomain;
  /** Completes "must ...". Without it, the constraint's own message is used. */
  readonly requirement?: (constraints: readonly unknown[]) => string;
  /** Set when the type that it leads to says the same in the docs. */
  readonly implied?: boolean;
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return value.map(literal).join(', ');
  return typeof value === 'string' ? luaString(value) : String(value);
}

function range(min: unknown, max: unknown, noun: string): string {
  if (max === undefined) return `at least ${counted(min, noun)}`;
  return min === max ? `exactly ${counted(max, noun)}` : `${String(min)} to ${counted(max, noun)}`;
}

function moment(limit: unknown): string {
  // A function gives a limit that moves, which docs that are written once cannot quote.
  return typeof limit === 'function' ? 'a limit that is set at each call' : (limit as Date).toISOString();
}

function variant(prefix: string, value: unknown): string {
  const named = ['string', 'number'].includes(typeof value) || Array.isArray(value);
  return named ? ` (${prefix}${String(value)})` : '';
}

function option(options: unknown, name: string): unknown {
  return (options as Record<string, unknown> | undefined)?.[name];
}

function passwordRequirement([options]: readonly unknown[]): string {
  const least = (name: string, usual: number): unknown => option(options, name) ?? usual;
  return (
    `have at least ${counted(least('minLength', 8), 'character')}, with ${String(least('minLowercase', 1))} ` +
    `in lower case, ${String(least('minUppercase', 1))} in upper case, ` +
    `${counted(least('minNumbers', 1), 'digit')} and ${counted(least('minSymbols', 1), 'symbol')}`
  );
}

const typed = (domain: RuleDomain, noun: string): KnownRule => ({
  domain,
  requirement: () => `be ${noun}`,
  implied: true,
});
const on = (domain: RuleDomain, requirement: KnownRule['requirement']): KnownRule => ({
  domain,
  requirement,
});
const text = (noun: string): KnownRule => on('string', () => `be ${noun}`);

/** The formats whose own messages already name them well. */
const FORMATS = `isAlpha isAlphanumeric isAscii isBIC isBase32 isBase58 isBase64 isBtcAddress isCreditCard
  isCurrency isDataURI isEAN isEthereumAddress isFqdn IsFirebasePushId isFullWidth isHSL isHalfWidth isHexColor
  isHexadecimal isIBAN isIsin isISO31661Numeric isISRC isISSN isIdentityCard isLocale isMacAddress isMagnetURI
  isMimeType isMongoId isMultibyte isOctal isPassportNumber isRgbColor isSurrogatePair isTimeZone
  isVariableWidth isISO4217CurrencyCode isTaxId isISO6391 isLatLong`.split(/\s+/);

const RULES: Record<string, KnownRule> = {
  ...Object.fromEntries(FORMATS.map((name) => [name, { domain: 'string' }])),
  isString: typed('string', 'a string'),
  isInt: typed('number', 'an integer'),
  isBoolean: typed('boolean', 'a boolean'),
  isDate: typed('date', 'a date'),
  isArray: typed('list', 'a list'),
  isObject: typed('object', 'a table with named fields'),
  isNumber: on('number', ([options]) => {
    const places = option(options, 'maxDecimalPlaces');
    return places === undefined ? 'be a number' : `have at most ${counted(places, 'decimal place')}`;
  }),
  isEnum: { requirement: ([, values]) => `be one of ${literal(values)}`, implied: true },
  isIn: { requirement: ([values]) => `be one of ${literal(values)}`, implied: true },
  equals: { requirement: ([value]) => `be ${literal(value)}`, implied: true },
  isDefined: { requirement: () => 'be given', implied: true },
  isInstance: { implied: true },
  isNotIn: { requirement: ([values]) => `not be any of ${literal(values)}` },
  notEquals: { requirement: ([value]) => `not be ${literal(value)}` },
  isEmpty: { requirement: () => 'be empty' },
  isNotEmpty: { requirement: () => 'not be empty' },
  isLatitude: { requirement: () => 'be a latitude, from -90 to 90' },
  isLongitude: { requirement: () => 'be a longitude, from -180 to 180' },
  isNotEmptyObject: on('object', () => 'not be empty'),

  min: on('number', ([min]) => REQUIREMENTS.minimum(min)),
  max: on('number', ([max]) => REQUIREMENTS.maximum(max)),
  isPositive: on('number', () => 'be greater than 0'),
  isNegative: on('number', () => 'be less than 0'),
  isDivisibleBy: on('number', ([divisor]) => REQUIREMENTS.multipleOf(divisor)),
  minDate: on('date', ([limit]) => `not be before ${moment(limit)}`),
  maxDate: on('date', ([limit]) => `not be after ${moment(limit)}`),

  arrayNotEmpty: on('list', () => REQUIREMENTS.minItems(1)),
  arrayMinSize: on('list', ([min]) => REQUIREMENTS.minItems(min)),
  arrayMaxSize: on('list', ([max]) => REQUIREMENTS.maxItems(max)),
  arrayUnique: on('list', REQUIREMENTS.uniqueItems),
  arrayContains: on('list', ([values]) => `contain ${literal(values)}`),
  arrayNotContains: on('list', ([values]) => `not contain ${literal(values)}`),

  minLength: on('string', ([min]) => REQUIREMENTS.minLength(min)),
  maxLength: on('string', ([max]) => REQUIREMENTS.maxLength(max)),
  isLength: on('string', ([min, max]) => `have ${range(min, max, 'character')}`),
  isByteLength: on('string', ([min, max]) => `have ${range(min, max, 'byte')}`),
  contains: on('string', ([part]) => `contain ${literal(part)}`),
  notContains: on('string', ([part]) => `not contain ${literal(part)}`),
  matches: on('string', ([pattern, flags]) => {
    const expression =
      typeof pattern === 'string' ? new RegExp(pattern, flags as string | undefined) : pattern;
    return REQUIREMENTS.pattern(String(expression));
  }),
  isUuid: on('string', ([version]) => `be a UUID${variant('version ', version)}`),
  isIp: on('string', ([version]) => `be an IP address${variant('version ', version)}`),
  isIsbn: on('string', ([version]) => `be an ISBN${variant('version ', version)}`),
  isHash: on('string', ([algorithm]) => `be a hash in hexadecimal${variant('', algorithm)}`),
  isPostalCode: on('string', ([locale]) => `be a postal code${variant('', locale)}`),
  isMobilePhone: on('string', ([locale]) => `be a mobile phone number${variant('', locale)}`),
  isPhoneNumber: on('string', ([region]) => `be a phone number${variant('', region) || ' with its +prefix'}`),
  isUrl: on('string', ([options]) => `be a URL${variant('', option(options, 'protocols'))}`),
  isStrongPassword: on('string', passwordRequirement),
  isEmail: text('an email address'),
  isDateString: text('a real date in ISO 8601'),
  isIso8601: text('a real date in ISO 8601'),
  isRFC3339: text('an RFC 3339 date and time'),
  isMilitaryTime: text('a time as HH:MM'),
  isNumberString: text('a number written as a string'),
  isDecimal: text('a decimal number written as a string'),
  isPort: text('a port number written as a string'),
  isBooleanString: text('"true", "false", "1" or "0"'),
  isLowercase: text('in lower case'),
  isUppercase: text('in upper case'),
  isJson: text('JSON text'),
  isJwt: text('a JSON Web Token'),
  isSemVer: text('a semantic version'),
  isISO31661Alpha2: text('a two-letter ISO 3166 country code'),
  isISO31661Alpha3: text('a three-letter ISO 3166 country code'),
};

export const KNOWN_RULES: ReadonlyMap<string, KnownRule> = new Map(Object.entries(RULES));

/** The constraints that take a date written as text. */
export const DATE_TEXT_RULES: ReadonlySet<string> = new Set(['isDateString', 'isIso8601', 'isRFC3339']);

/** The constraints that list the allowed values, and so make an enum. */
export const LITERAL_RULES: ReadonlySet<string> = new Set(['isEnum', 'isIn', 'equals']);
