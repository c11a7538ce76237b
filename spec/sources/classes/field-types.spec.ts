import { Exclude, Expose, Type } from 'class-transformer';
import * as v from 'class-validator';
import { Doc, enumOf, Field, Int, Json, mapOf, nullable, unionOf } from 'yith';
import { catalogOf, fieldsOf, serviceOf, signaturesOf } from '../../support/reflected';

enum Level {
  Low,
  High = 5,
}
enum Colour {
  Red = 'red',
  Blue = 'blue',
}
class Item {
  @Doc('Code.') sku!: string;
}

test('annotations alone give the plain types', () => {
  class Dto {
    @Doc('a') a!: string;
    @Doc('b') b!: number;
    @Doc('c') c!: boolean;
    @Doc('d') d!: Date;
    @Doc('e') e!: Buffer;
    @Doc('f') f!: bigint;
    @Doc('g') g!: Item;
  }
  expect(signaturesOf(Dto)).toEqual([
    'a: string',
    'b: number',
    'c: boolean',
    'd: date',
    'e: bytes',
    'f: bigint',
    'g: Item',
  ]);
});

test('validators and @Type settle what annotations lose', () => {
  class Dto {
    @v.IsInt() count = 5;
    @v.IsEnum(Level) level!: Level;
    @v.IsEnum(Colour, { each: true }) colours!: Colour[];
    @v.IsIn(['a', 'b', null]) letter!: 'a' | 'b' | null;
    @v.IsArray() @v.IsInt({ each: true }) ids!: number[];
    @v.ValidateNested({ each: true }) @Type(() => Item) items!: Item[];
    @v.ValidateNested({ each: true }) @Type(() => Item) one!: Item;
    @Type(() => Number) @v.IsInt() page!: number;
    @Type(() => Item) byCode!: Map<string, Item>;
    @v.IsObject() @v.IsString({ each: true }) labels!: Record<string, string>;
    @v.IsInt({ each: true }) stock: Record<string, number> = {};
    @v.IsObject() extra!: Record<string, unknown>;
    @v.IsDateString() day!: string;
    @v.IsDateString() moment!: Date;
    @v.IsOptional() @v.IsString() note?: string;
    @v.IsOptional() @v.IsEmail() email?: string | null;
  }
  expect(signaturesOf(Dto)).toEqual([
    'count?: integer',
    'level: 0|5',
    'colours: ["red"|"blue"]',
    'letter: "a"|"b"|null',
    'ids: [integer]',
    'items: [Item]',
    'one: Item',
    'page: integer',
    'byCode: {Item}',
    'labels: {string}',
    'stock?: {integer}',
    'extra: {json}',
    'day: string',
    'moment: date',
    'note?: string',
    'email?: string|null',
  ]);
});

test('@Field states the rest', () => {
  class Dto {
    @Field(() => [[Int]], { optional: true }) grid?: number[][];
    @Field(() => mapOf([nullable(Number)])) series!: Record<string, (number | null)[]>;
    @Field(() => unionOf(Int, enumOf('all'))) limit!: number | 'all';
    @Field(() => enumOf(Level)) level!: Level;
    @Field(() => Json) payload!: Json;
    @Field({ nullable: true }) @v.IsString() parent!: string | null;
    @Field(() => [Number]) @v.IsInt({ each: true }) ids!: number[];
    @Field(() => [Dto]) children!: Dto[];
  }
  expect(signaturesOf(Dto)).toEqual([
    'grid?: [[integer]]',
    'series: {[number|null]}',
    'limit: integer|"all"',
    'level: 0|5',
    'payload: json',
    'parent: string|null',
    'ids: [integer]',
    'children: [Dto]',
  ]);
});

test.each([
  [v.Min(1), 'at least 1'],
  [v.IsPositive(), 'greater than 0'],
  [v.IsDivisibleBy(5), 'a multiple of 5'],
  [v.IsNumber({ maxDecimalPlaces: 2 }), 'at most 2 decimal places'],
  [v.Length(2, 8), '2 to 8 characters'],
  [v.MinLength(1), 'at least 1 character'],
  [v.Matches(/^a+$/i), 'matches the regular expression /^a+$/i'],
  [v.NotContains('"'), 'does not contain "\\""'],
  [v.IsEmail(), 'an email address'],
  [v.IsUUID('4'), 'a UUID (version 4)'],
  [v.IsTimeZone(), 'a valid IANA time-zone'],
  [v.IsAlphanumeric(), 'contains only letters and numbers'],
  [v.MinDate(new Date(0)), 'not before 1970-01-01T00:00:00.000Z'],
  [v.MaxLength(3, { each: true }), 'each item: at most 3 characters'],
  [v.Max(3, { message: 'Too many!' }), 'at most 3'],
  [v.ValidateBy({ name: 'isOdd', validator: { validate: () => true } }), 'passes the check isOdd'],
  [
    v.ValidateBy({
      name: 'x',
      validator: { validate: () => true, defaultMessage: () => '$property must be odd' },
    }),
    'odd',
  ],
  [
    v.ValidateBy({ name: 'isFree', validator: { validate: () => true } }, { message: '$value is taken' }),
    'checked by isFree',
  ],
])('constraint %# is documented', (decorate, phrase) => {
  class Dto {
    @Field(() => Json) value: unknown;
  }
  decorate(Dto.prototype, 'value');
  expect(fieldsOf(Dto).value.constraints).toEqual([phrase]);
});

test('defaults are documented as a script would write them, unless each call computes its own', () => {
  class Page {
    @Expose({ name: 'per_page' }) @v.IsInt() perPage = 20;
  }
  class Dto {
    @Doc('a') since: Date = new Date('2020-01-01');
    @Doc('b') big: bigint = 5n;
    @Doc('c') page: Page = new Page();
    @Doc('d') off: boolean = false;
    @Doc('e') until: Date = new Date();
    @Doc('f') stamp: number = Date.now() - 1000;
    @Doc('g') seed: number = Math.random();
  }
  const fields = Object.values<any>(fieldsOf(Dto));
  expect(fields.map((field) => field.default ?? field.constraints[0])).toEqual([
    '2020-01-01T00:00:00.000Z',
    '5',
    { per_page: 20 },
    false,
    ...Array(3).fill('has a computed default'),
  ]);
});

test('a subclass keeps the rules that it does not replace, and lists inherited fields first', () => {
  class Base {
    @Doc('Rows.') @v.IsInt() @v.Min(1) @v.Max(10) limit!: number;
  }
  class Wide extends Base {
    @Doc('Text.') text!: string;
    @v.Max(99) declare limit: number;
  }
  expect(signaturesOf(Wide)).toEqual(['limit: integer', 'text: string']);
  expect(fieldsOf(Wide).limit).toMatchObject({
    description: 'Rows.',
    constraints: ['at least 1', 'at most 99'],
  });
});

describe('a class with fields that travel one way', () => {
  class Account {
    @Doc('Name.') name!: string;
    @Exclude({ toPlainOnly: true }) @v.IsString() password!: string;
    @Exclude() hash!: string;
    @Expose({ groups: ['admin'] }) salary!: number;
    @Expose() get initial(): string {
      return this.name[0];
    }
  }
  const resultFields = (takes) =>
    catalogOf(serviceOf({ takes, returns: Account })).functions.get('run').returns.shape.fields;

  test('shows only the direction in which it is used', () => {
    expect(signaturesOf(Account)).toEqual(['name: string', 'password: string']);
    expect(resultFields(String).map(({ name }) => name)).toEqual(['name', 'initial']);
  });

  test('says which way each goes when it is used in both', () => {
    expect(resultFields(Account).map(({ constraints }) => constraints)).toEqual([
      [],
      ['only in arguments, where it is required'],
      ['only in results'],
    ]);
  });
});

test('@Exclude on a class hides all but what is exposed', () => {
  @Exclude()
  class Dto {
    @Expose() shown!: string;
    @v.IsString() hidden!: string;
  }
  expect(signaturesOf(Dto)).toEqual(['shown: string']);
});

test("a field's text loses the indentation of its source, and keeps its example and deprecation", () => {
  class Dto {
    @Doc(
      `First.
       Second.`,
      { example: '"A-1"', deprecated: true },
    )
    sku!: string;
  }
  expect(fieldsOf(Dto).sku).toMatchObject({ description: 'First.\nSecond.\nExample: "A-1"', deprecated: '' });
});

test('the members of an enum are named where their values say nothing', () => {
  enum State {
    Pending = 'P',
    InTransit = 'in_transit',
  }
  class Dto {
    @v.IsEnum(Level, { each: true }) levels!: Level[];
    @v.IsEnum(State) state!: State;
    @v.IsEnum(Colour) colour!: Colour;
  }
  expect(Object.values<any>(fieldsOf(Dto)).map(({ constraints }) => constraints)).toEqual([
    ['0 means Low', '5 means High'],
    ['"P" means Pending'],
    [],
  ]);
});
