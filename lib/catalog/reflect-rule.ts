import type { ValidationArguments } from 'class-validator';
import type { Rule } from './bindings';
import { namesImpossibleDay } from './calendar';
import { DATE_TEXT_RULES, KNOWN_RULES } from './known-rules';
import type { Validation, Validator } from './validator-storage';

/** Turns one use of a class-validator constraint into a rule that can be run and described. */
export function reflectRule(validation: Validation, validator: Validator, targetName: string): Rule {
  const name = validation.name ?? validator.name ?? 'a custom rule';
  const known = validation.name === undefined ? undefined : KNOWN_RULES.get(name);
  const property = String(validation.propertyName);
  const constraints = validation.constraints ?? [];
  const argumentsFor = (value: unknown, object: object): ValidationArguments => {
    return { targetName, property, object, value, constraints };
  };

  const demand = (args: ValidationArguments): string => {
    if (known?.demand) return `$property must ${known.demand(args.constraints)}`;
    const message = validator.instance().defaultMessage?.(args) || `$property must pass the check ${name}`;
    return fillIn(message, args);
  };
  const authored = (args: ValidationArguments): string | undefined => {
    const { message } = validation;
    return message ? fillIn(typeof message === 'function' ? message(args) : message, args) : undefined;
  };
  const describe = (): string | undefined => {
    if (known?.implied) return undefined;
    if (known?.demand) return phraseOfDemand(known.demand(constraints));
    const args = argumentsFor(undefined, {});
    const phrase = phraseOf(() => (known ? undefined : authored(args)) ?? demand(args), property);
    return phrase ?? `checked by ${name}`;
  };

  const adapt = (known && ADAPTERS.get(name)) ?? ((value: unknown): unknown => value);
  return {
    name,
    constraints,
    each: validation.each === true,
    domain: known?.domain,
    custom: known === undefined,
    async: validator.async,
    condition: validation.validateIf,
    phrase: describe(),
    test(value, holder, whole) {
      // A pattern with the g or y flag remembers where its last match ended.
      if (name === 'matches' && known && typeof constraints[0] === 'object')
        (constraints[0] as RegExp).lastIndex = 0;
      return validator.instance().validate(adapt(value), argumentsFor(whole, holder));
    },
    explain(path, value, holder) {
      const args = argumentsFor(value, holder);
      if (known?.domain === 'date') args.constraints = constraints.map(currentLimit);
      return locate(authored(args) ?? demand(args), property, path);
    },
  };
}

function currentLimit(limit: unknown): unknown {
  return typeof limit === 'function' ? (limit as () => unknown)() : limit;
}

/** `@ArrayUnique` calls `indexOf` for each item, which on a long list would stall the server. */
class IndexedList extends Array<unknown> {
  #positions?: Map<unknown, number>;

  override indexOf(item: unknown): number {
    if (this.#positions === undefined) {
      this.#positions = new Map();
      for (let at = this.length - 1; at >= 0; at -= 1) this.#positions.set(this[at], at);
    }
    return this.#positions.get(item) ?? -1;
  }
}

const refuseImpossibleDay = (value: unknown): unknown => {
  return typeof value === 'string' && namesImpossibleDay(value) ? undefined : value;
};

/** What a constraint is shown in place of the value, where it would otherwise misjudge it. */
const ADAPTERS = new Map<string, (value: unknown) => unknown>([
  ['arrayUnique', (value) => (Array.isArray(value) && value.length > 100 ? IndexedList.from(value) : value)],
  ...[...DATE_TEXT_RULES].map((name) => [name, refuseImpossibleDay] as const),
]);

/** Fills in class-validator's tokens, except `$property`, which becomes the path. */
function fillIn(message: string, args: ValidationArguments): string {
  return message.replace(/\$(value|target|constraint(\d+))/g, (_token, word: string, position?: string) => {
    if (word === 'target') return args.targetName;
    const value: unknown = position === undefined ? args.value : args.constraints[Number(position) - 1];
    if (position === undefined && typeof value === 'object') return 'the value';
    return Array.isArray(value) ? value.join(', ') : String(value);
  });
}

/** What follows the property in a message that starts with it. */
function predicateOf(message: string, property: string): string | undefined {
  const text = message.replace(/^each value in /, '');
  const subject = ['$property ', `${property} `].find((start) => text.startsWith(start));
  return subject && text.slice(subject.length);
}

function locate(message: string, property: string, path: string): string {
  const predicate = predicateOf(message, property);
  const text = (predicate ?? message).replaceAll('$property', () => property).replace(/\.$/, '');
  return predicate === undefined ? `${path}: ${text}` : `${path} ${text}`;
}

/** A message as a phrase for the docs. One that describes a failure, or needs a value, gives none. */
function phraseOf(message: () => string, property: string): string | undefined {
  let text: string;
  try {
    text = message();
  } catch {
    return undefined;
  }
  const demand = /^(?:must|should) (.*?)\.?$/is.exec(predicateOf(text, property) ?? text)?.[1];
  return demand === undefined || /\bundefined\b/.test(demand) ? undefined : phraseOfDemand(demand);
}

function phraseOfDemand(demand: string): string | undefined {
  if (demand === 'be a number') return undefined;
  if (demand.startsWith('be ')) return demand.slice('be '.length);
  return demand
    .replace(/^have /, '')
    .replace(/^not be /, 'not ')
    .replace(/^not (?=contain|have|match)/, 'does not ')
    .replace(/^(match|pass) /, '$1es ')
    .replace(/^(contain|start|end|include|exist) /, '$1s ');
}
