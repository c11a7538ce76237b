import { Exclude, Expose, Type } from 'class-transformer';
import * as v from 'class-validator';
import { Doc, enumOf, Field, Int, Json, mapOf, unionOf } from 'yith';
import { problemsOf, serviceOf } from '../../support/reflected';

const problemsTaking = (takes) => problemsOf(serviceOf({ takes }));
const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

class Cat {
  @Doc('x') name!: string;
}
class Dog {
  @Doc('x') name!: string;
}

test('a type that cannot be reflected is never a silent any', () => {
  class Dto {
    @Doc('x') inferred = 5;
    @Doc('x') union!: string | null;
    @Doc('x') record!: Record<string, number>;
    @v.IsArray() list!: string[];
    @Doc('x') map!: Map<string, number>;
    @Doc('x') callback!: () => void;
    @Doc('x') url!: URL;
    @Type(() => undefined as any) circular!: Cat;
    @Type((help) => (help?.object.barks ? Dog : Cat)) chosen!: Cat | Dog;
    @v.IsObject() @v.ValidateNested() nested!: Cat | null;
    @v.Matches('(') pattern!: string;
  }
  expect(problemsTaking(Dto)).toEqual(
    expect.arrayContaining(
      matching(
        /^Dto.inferred has an ambiguous type.*@Field/,
        /^Dto.union has an ambiguous type/,
        /^Dto.record has an ambiguous type/,
        /^Dto.list is a list whose items have no known type. Add @Type/,
        /^Dto.map is a map whose values have no known type/,
        /^Dto.callback has the type Function/,
        /^Dto.url holds a URL, but a script sends plain JSON. Build it with @Transform/,
        /^Dto.circular .* circular import/,
        /^Dto.chosen .* discriminator option/,
        /^Dto.nested has an ambiguous type/,
        /^Dto.pattern gives the validator matches an argument/,
      ),
    ),
  );
});

test.each([
  [[], /list type with 0 item types/],
  [[String, Int], /list type with 2 item types/],
  [Object, /Use a DTO class, mapOf/],
  [{ A: 'a' }, /write enumOf/],
  [enumOf([]), /enum without values/],
  [unionOf(String, Date), /all strings in Lua/],
  [unionOf(String, Json), /Use Json alone/],
  [unionOf([String], [Int]), /several lists/],
  [unionOf(Cat, mapOf(Int)), /look alike/],
  [unionOf(Cat, Dog), /Cat, Dog that no field tells apart/],
])('bad type expression %# is refused', (type, pattern) => {
  expect(problemsTaking(type)).toEqual(matching(pattern));
});

test('decorators that no value could satisfy are refused', () => {
  class Unregistered {
    validate() {
      return true;
    }
  }
  class Dto {
    @v.IsString() a!: number;
    @v.IsString() @v.Min(1) b!: string;
    @v.IsString() @Type(() => String) c!: string[];
    @v.IsString({ each: true }) d!: string;
    @Field(() => BigInt) @v.Min(1) e!: bigint;
    @v.Validate(Unregistered) f!: string;
  }
  expect(problemsTaking(Dto)).toEqual(
    matching(
      /^Dto.a is annotated as Number, but its decorators make it a string/,
      /^Dto.b has @Min, which can never pass, because it is a string/,
      /^Dto.c has @IsString, .* add \{ each: true \}/,
      /^Dto.d is annotated as String, but its decorators make it a list/,
      /^Dto.e has @Min, which can never pass, because it is a bigint/,
      /^Dto.f uses Unregistered, .* @ValidatorConstraint/,
    ),
  );
});

test('members that could not cross are refused, not dropped', () => {
  const key = Symbol('key');
  class Dto {
    @Doc('x') [key]!: string;
    @Expose() method(): string {
      return '';
    }
    @Doc('x') a!: string;
    @Expose({ name: 'a' }) b!: string;
    forgotten!: string;
    @Exclude() hidden!: string;
    ownState = 1;
  }
  expect(problemsTaking(Dto)).toEqual(
    matching(
      /^Dto.Symbol\(key\) has a symbol/,
      /^Dto.method .* Make it a getter/,
      /^Dto.forgotten has no decorator.*@Exclude/,
      /^Dto.b is exposed as a, like another field/,
    ),
  );
});

test('a constructor that needs arguments suits a result but not an argument', () => {
  class Dto {
    @Doc('x') name: string;
    constructor(row) {
      this.name = row.name;
    }
  }
  expect(problemsOf(serviceOf({ returns: Dto }))).toEqual([]);
  expect(problemsTaking(Dto)).toEqual(matching(/^Dto .* new Dto\(\) threw/));
});

test('a class cannot have the name of a type of luadoc', () => {
  const classNamed = (name: string) => {
    class Dto {
      @Doc('x') a!: string;
    }
    return Object.defineProperty(Dto, 'name', { value: name });
  };
  expect(problemsTaking(classNamed('table'))).toEqual(matching(/built-in type/));
});

describe('a default', () => {
  const rule = (validate) => v.ValidateBy({ name: 'custom', validator: { validate } });

  test('that breaks its own rules is refused', () => {
    class Dto {
      @v.IsInt() @v.Max(10) limit = 50;
      @v.IsInt() half = 0.5;
      @v.IsIn(['a']) letter = 'b';
      @v.MinLength(2, { each: true }) tags = ['ab', 'c'];
      @rule((value) => value % 2 === 1) odd: number = 2;
    }
    expect(problemsTaking(Dto)).toEqual(
      matching(
        /^Dto.limit has a default .* at most 10, got 50/,
        /^Dto.half .* must be an integer/,
        /^Dto.letter .* must be "a", got "b"/,
        /^Dto.tags .* tags\[2\] must have at least 2 characters/,
        /^Dto.odd .* must pass the check custom/,
      ),
    );
  });

  test('is not judged by rules that only a call can decide', () => {
    class Dto {
      @Doc('x') min!: number;
      @rule((value, { object }) => value > object.min) max: number = 100;
      @rule(() => Promise.reject(new Error('not connected'))) name: string = 'a';
    }
    expect(problemsTaking(Dto)).toEqual([]);
  });
});

test('a decorator must build the class that the field is annotated with, or one of its kin', () => {
  class Kitten extends Cat {}
  class Dto {
    @Type(() => Dog) wrong!: Cat;
    @Type(() => Kitten) right!: Cat;
  }
  expect(problemsTaking(Dto)).toEqual(
    matching(/^Dto.wrong is annotated as Cat, but its decorators make it Dog/),
  );
});
