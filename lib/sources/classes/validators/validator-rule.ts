import type { ValidationArguments } from 'class-validator';
import { namesImpossibleDay } from '../../../marshal/dates';
import { head } from '../../../text/cut-text';
import type { Condition, Rule, RuleDomain, SlowPath } from '../bindings';
import { DATE_TEXT_RULES, KNOWN_RULES, type KnownRule } from './known-rules';
import { slowPathOf } from './slow-paths';
import type { Validation, Validator } from './validator-storage';

/** More than is shown of a problem. A message can quote a value of any length. */
const LONGEST_MESSAGE = 4000;

/** One use of a class-validator constraint, as a rule that can be run and described. */
export class ValidatorRule implements Rule {
  readonly name: string;
  readonly constraints: readonly unknown[];
  readonly each: boolean;
  readonly domain?: RuleDomain;
  readonly custom: boolean;
  readonly async: boolean;
  readonly condition?: Condition;
  readonly phrase?: string;
  readonly slowPath?: SlowPath;
  private readonly known?: KnownRule;
  private readonly adapt?: (value: unknown, constraints: readonly unknown[]) => unknown;

  constructor(
    private readonly validation: Validation,
    private readonly validator: Validator,
    private readonly targetName: string,
  ) {
    this.name = validation.name ?? validator.name ?? 'a custom rule';
    this.known = validation.name === undefined ? undefined : KNOWN_RULES.get(validation.name);
    this.adapt = this.known && ADAPTERS.get(this.name);
    this.constraints = validation.constraints ?? [];
    this.each = validation.each === true;
    this.domain = this.known?.domain;
    this.custom = this.known === undefined;
    this.async = validator.async;
    this.condition = validation.validateIf;
    this.phrase = this.describe();
    this.slowPath =
      this.known &&
      slowPathOf(this.name, {
        constraints: this.constraints,
        message: () => this.ownMessage(),
        test: (value) => this.test(value, {}, value),
      });
  }

  test(value: unknown, holder: object, whole: unknown): unknown {
    const adapted = this.adapt ? this.adapt(value, this.constraints) : value;
    return this.validator.instance().validate(adapted, this.argumentsFor(whole, holder));
  }

  explain(path: string, value: unknown, holder: object): string {
    const args = this.argumentsFor(value, holder);
    if (this.domain === 'date') args.constraints = this.constraints.map(currentLimit);
    return locate(this.authoredMessage(args) ?? this.defaultMessage(args), args.property, path);
  }

  private describe(): string | undefined {
    const { known } = this;
    if (known?.implied) return undefined;
    if (known?.requirement) return phraseOfRequirement(known.requirement(this.constraints));
    const args = this.argumentsFor(undefined, {});
    const message = (): string =>
      (known ? undefined : this.authoredMessage(args)) ?? this.defaultMessage(args);
    return phraseOf(message, args.property) ?? `checked by ${this.name}`;
  }

  private ownMessage(): string {
    try {
      return String(this.validator.instance().defaultMessage?.(this.argumentsFor(undefined, {})));
    } catch {
      return '';
    }
  }

  private argumentsFor(value: unknown, object: object): ValidationArguments {
    const property = String(this.validation.propertyName);
    return {
      targetName: this.targetName,
      property,
      object,
      value,
      constraints: this.constraints as unknown[],
    };
  }

  private authoredMessage(args: ValidationArguments): string | undefined {
    const { message } = this.validation;
    return message ? fillIn(typeof message === 'function' ? message(args) : message, args) : undefined;
  }

  private defaultMessage(args: ValidationArguments): string {
    if (this.known?.requirement) return `$property must ${this.known.requirement(args.constraints)}`;
    const message = this.validator.instance().defaultMessage?.(args);
    return fillIn(message || `$property must pass the check ${this.name}`, args);
  }
}

function currentLimit(limit: unknown): unknown {
  return typeof limit === 'function' ? (limit as () => unknown)() : limit;
}

const refuseImpossibleDay = (value: unknown): unknown => {
  return typeof value === 'string' && namesImpossibleDay(value) ? undefined : value;
};

/** A pattern with the g or y flag remembers where its last match ended. */
function rewindPattern(value: unknown, [pattern]: readonly unknown[]): unknown {
  if (typeof pattern === 'object') (pattern as RegExp).lastIndex = 0;
  return value;
}

/** `maxDecimalPlaces` counts the digits after the point, and throws or miscounts on 1e-7 and smaller. */
function refuseTinyFraction(value: unknown, [options]: readonly unknown[]): unknown {
  const most = (options as { maxDecimalPlaces?: number } | undefined)?.maxDecimalPlaces;
  if (most === undefined || typeof value !== 'number' || !String(value).includes('e-')) return value;
  return Number(value.toFixed(most)) === value ? 0 : undefined;
}

/** What a constraint is shown in place of the value, where it would otherwise misjudge it. */
const ADAPTERS = new Map<string, (value: unknown, constraints: readonly unknown[]) => unknown>([
  ['matches', rewindPattern],
  ['isNumber', refuseTinyFraction],
  ...[...DATE_TEXT_RULES].map((name) => [name, refuseImpossibleDay] as const),
]);

/** Fills in class-validator's tokens, except `$property`, which becomes the path. */
function fillIn(message: string, args: ValidationArguments): string {
  return head(message, LONGEST_MESSAGE).replace(
    /\$(value|target|constraint(\d+))/g,
    (_token, word: string, position?: string) => {
      if (word === 'target') return args.targetName;
      const value: unknown = position === undefined ? args.value : args.constraints[Number(position) - 1];
      if (position === undefined && typeof value === 'object') return 'the value';
      return Array.isArray(value) ? value.join(', ') : head(String(value), LONGEST_MESSAGE);
    },
  );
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
  const requirement = /^(?:must|should) (.*?)\.?$/is.exec(predicateOf(text, property) ?? text)?.[1];
  return requirement === undefined || /\bundefined\b/.test(requirement)
    ? undefined
    : phraseOfRequirement(requirement);
}

function phraseOfRequirement(requirement: string): string | undefined {
  if (requirement === 'be a number') return undefined;
  if (requirement.startsWith('be ')) return requirement.slice('be '.length);
  return requirement
    .replace(/^have /, '')
    .replace(/^not be /, 'not ')
    .replace(/^not (?=contain|have|match)/, 'does not ')
    .replace(/^(match|pass) /, '$1es ')
    .replace(/^(contain|start|end|include|exist) /, '$1s ');
}
