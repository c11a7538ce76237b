import { Equals } from 'class-validator';
import fc from 'fast-check';
import { enumOf, Field, Int, Json, mapOf, nullable, unionOf } from 'yith';

/** A type, and its values. */
export interface Generated {
  expression: any;
  values: fc.Arbitrary<Sample>;
}

/** A value as the author holds it, and the paths of all that it holds, its own empty one included. */
export interface Sample {
  value: unknown;
  paths: (string | number)[][];
}

const text = fc.string({ unit: 'binary', maxLength: 6 });
const key = fc.oneof(
  text,
  fc.constantFrom('a', 'end', 'constructor', '__proto__', 'toString', '\0', '1', 'then'),
);
const fieldName = fc.constantFrom('a', 'b_2', 'end', 'two words', '日本', 'toString', 'valueOf', 'length');
const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);

// An object's null field is nil in Lua, so only lists keep theirs.
const { json } = fc.letrec<any>((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(text, double, fc.boolean()),
    fc.array(fc.option(tie('json')), { maxLength: 3 }),
    fc.array(fc.tuple(key, tie('json')), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));

const scalar = (expression, values: fc.Arbitrary<unknown>): Generated => ({
  expression,
  values: values.map((value) => ({ value, paths: [[]] })),
});

const SCALARS = [
  scalar(String, text),
  scalar(Int, fc.maxSafeInteger()),
  scalar(Number, double),
  scalar(Boolean, fc.boolean()),
  scalar(Date, fc.date({ noInvalidDate: true })),
  scalar(
    Buffer,
    fc.uint8Array({ maxLength: 6 }).map((bytes) => Buffer.from(bytes)),
  ),
  scalar(BigInt, fc.bigInt()),
  scalar(enumOf('a', 2, false), fc.constantFrom('a', 2, false)),
  scalar(unionOf(Int, String), fc.oneof(fc.integer(), text)),
  scalar(Json, json),
];

function container(entries: [string | number, Sample][], build): Sample {
  const inner = entries.flatMap(([name, { paths }]) => paths.map((path) => [name, ...path]));
  return { value: build(entries.map(([name, { value }]) => [name, value])), paths: [[], ...inner] };
}

const orNull = ({ expression, values }: Generated): Generated => ({
  expression: nullable(expression),
  values: fc.option(values, { nil: { value: null, paths: [] } }),
});

const listOf = ({ expression, values }: Generated): Generated => ({
  expression: [expression],
  values: fc.array(values, { maxLength: 3 }).map((items) => {
    return container(
      items.map((item, index) => [index + 1, item]),
      (entries) => entries.map(([, value]) => value),
    );
  }),
});

const tableOf = ({ expression, values }: Generated): Generated => ({
  expression: mapOf(expression),
  values: fc
    .uniqueArray(fc.tuple(key, values), { maxLength: 3, selector: ([name]) => name })
    .map((entries) => container(entries, Object.fromEntries)),
});

type FieldSpec = [name: string, type: Generated, mode: string];
let classCount = 0;

function dtoOf(fields: FieldSpec[], kind?: string): Generated {
  const dto = Object.defineProperty(class {}, 'name', { value: `Dto${(classCount += 1)}` });
  if (kind !== undefined) Equals(kind)(dto.prototype, 'kind');
  const entries = fields.map(([name, type, mode]) => {
    const isNullable = mode === 'nullable' && type.expression !== Json;
    Field(() => type.expression, { optional: mode === 'optional', nullable: isNullable })(
      dto.prototype,
      name,
    );
    const entry = (isNullable ? orNull(type) : type).values.map((sample) => [[name, sample]]);
    return mode === 'optional' ? fc.oneof(entry, fc.constant([])) : entry;
  });
  const build = (present) => Object.assign(new dto(), kind && { kind }, Object.fromEntries(present));
  return {
    expression: dto,
    values: fc.tuple(...entries).map((present: any) => container(present.flat(), build)),
  };
}

function eitherOf(left: FieldSpec[], right: FieldSpec[]): Generated {
  const [a, b] = [dtoOf(left, 'left'), dtoOf(right, 'right')];
  return { expression: unionOf(a.expression, b.expression), values: fc.oneof(a.values, b.values) };
}

export const { type: generatedType } = fc.letrec<{ type: Generated; fields: FieldSpec[] }>((tie) => ({
  fields: fc.uniqueArray(
    fc.tuple(fieldName, tie('type'), fc.constantFrom('required', 'optional', 'nullable')),
    {
      minLength: 1,
      maxLength: 3,
      selector: ([name]) => name,
    },
  ),
  type: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...SCALARS),
    tie('type').map(listOf),
    tie('type').map((item) => listOf(orNull(item))),
    tie('type').map(tableOf),
    tie('fields').map((fields) => dtoOf(fields)),
    fc.tuple(tie('fields'), tie('fields')).map(([left, right]) => eitherOf(left, right)),
  ),
}));
