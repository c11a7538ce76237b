import type { ApiFunction, Field } from '../catalog/model';
import { summary } from '../reference/signature';
import { startOf } from '../reply/summarize-values';
import { isMark, MARK, unescapeKey, type WireValue } from '../sandbox/wire-value';
import type { Table } from '../slices/containers';
import { entriesOf, sizeOf, WideTable } from '../slices/containers';
import { detached, shorten } from '../text/cut-text';
import { luaKey } from '../text/lua-names';

const MOST_LINES = 50;
const VALUE_CHARS = 4000;
/** Characters that could disguise the text around them. */
const DECEPTIVE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** A destructive call, as it is shown to a person. */
export interface Question {
  readonly name: string;
  readonly summary: string;
  /** One `name = value` for each argument, and for each default that will apply. */
  readonly args: readonly string[];
  readonly signal: AbortSignal;
  /** Set when it is about a whole script, and `args` has a line for each of its writes. */
  readonly isPlan?: boolean;
}

export function questionFor(fn: ApiFunction, args: readonly WireValue[], signal: AbortSignal): Question {
  const { fields, given, count = given.length } = namedArguments(fn, args);
  const names = new Set(given.map(([name]) => name));
  const defaults = fields.filter((field) => field.default !== undefined && !names.has(field.name));
  const lines = [
    ...given.slice(0, MOST_LINES).map(([name, value]) => line(name, value)),
    ...(count > MOST_LINES ? [`(${count - MOST_LINES} more are not shown)`] : []),
    ...defaults.map((field) => `${line(field.name, field.default as WireValue)} (the default)`),
  ];
  return { name: fn.name, summary: summary(fn.description), args: lines, signal };
}

/** One call of a plan. */
export function planLine(
  fn: ApiFunction,
  args: readonly WireValue[],
  chars: number,
): { line: string; isShownWhole: boolean } {
  const text = questionFor(fn, args, AbortSignal.abort()).args.join(', ');
  const isShownWhole = text.length <= chars && !text.includes(' more are not shown)');
  const mark =
    fn.effect === 'destructive' ? ` [destructive${isShownWhole ? '' : ', and asked about later'}]` : '';
  return { line: detached(`${fn.name}(${shorten(text, chars)})${mark}`), isShownWhole };
}

/** The fields of a lone table count as arguments, so that a long one cannot push another out of sight. */
function namedArguments(
  { parameters }: ApiFunction,
  args: readonly WireValue[],
): { fields: readonly Field[]; given: [string, WireValue][]; count?: number } {
  const [first = {}] = args;
  const only = parameters.length === 1 ? parameters[0]?.type : undefined;
  const isTable = typeof first === 'object' && first !== null && !isMark(first);
  if (only && isTable && (only.kind === 'object' || (args.length === 1 && !Array.isArray(first)))) {
    const given: [string, WireValue][] = [];
    for (const [key, value] of entriesOf(first as Table)) {
      if (given.push([unescapeKey(key), value as WireValue]) > MOST_LINES && first instanceof WideTable)
        break;
    }
    const count = sizeOf(first);
    if (only.kind === 'object' && (args.length > 0 || parameters[0]?.default === undefined)) {
      return { fields: only.shape.fields, given, count };
    }
    if (given.length > 0) return { fields: [], given, count };
  }
  const given = parameters.flatMap(({ name }, index): [string, WireValue][] => {
    const value = args[index];
    return value === undefined || (isMark(value) && value[MARK] === 'nil') ? [] : [[name, value]];
  });
  return { fields: parameters, given };
}

function line(name: string, value: WireValue): string {
  const text = shorten(startOf([value], VALUE_CHARS), VALUE_CHARS);
  const note = text.length >= VALUE_CHARS - 1 && text.endsWith('…') ? ' (the rest is not shown)' : '';
  return `${luaKey(shorten(name, 100))} = ${text}${note}`.replace(
    DECEPTIVE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
