import {
  Exclude,
  Expose,
  instanceToPlain,
  plainToInstance,
  Transform,
  TransformationType,
  Type,
} from 'class-transformer';
import * as v from 'class-validator';
import 'yith';
import { KNOWN_RULES } from '../../../lib/sources/classes/validators/known-rules';
import {
  exposedName,
  transformsOf,
  typeDecorationOf,
} from '../../../lib/sources/classes/validators/transformer-storage';
import {
  isOptionalMark,
  ownValidations,
  validatorOf,
} from '../../../lib/sources/classes/validators/validator-storage';

// Both adapters read private tables. These fail if a new release moves them.

test('class-transformer and the adapter agree on types, names and the order of transforms', () => {
  const append =
    (mark) =>
    ({ value, type }) =>
      `${value}${mark}${TransformationType[type]}`;
  class Base {
    @Transform(append('a')) @Transform(append('b'), { toClassOnly: true }) text!: string;
  }
  class Dto extends Base {
    @Transform(append('c')) @Transform(append('d')) declare text: string;
    @Type(() => Date) @Expose({ name: 'made_at' }) madeAt!: Date;
    @Exclude() secret!: string;
  }
  const lineage = [Base, Dto];
  const ours = (direction) =>
    transformsOf(lineage, 'text', direction).reduce<unknown>((text, step) => step(text, {}), '');
  expect(ours('in')).toBe(plainToInstance(Dto, { text: '' }).text);
  expect(ours('out')).toBe(instanceToPlain(Object.assign(new Dto(), { text: '' })).text);
  expect(typeDecorationOf(lineage, 'madeAt')?.typeFunction?.()).toBe(Date);
  expect(['madeAt', 'secret'].map((property) => exposedName(lineage, property, 'in'))).toEqual([
    'made_at',
    undefined,
  ]);
});

test("class-validator's decorators are found with their validators", () => {
  class Dto {
    @v.Min(2) a!: number;
  }
  const [validation] = ownValidations(Dto);
  expect(validation).toMatchObject({ name: 'min', propertyName: 'a', constraints: [2] });
  expect(
    validatorOf(validation)
      ?.instance()
      .validate(1, { constraints: [2] } as any),
  ).toBe(false);
});

test('the known rules are exactly the constraints that class-validator has', () => {
  class Dto {}
  const decorators = Object.entries<any>(v).filter(([name]) =>
    /^(Is|Array|Min|Max|Not|Contains|Equals|Length|Matches)[a-zA-Z0-9]*$/.test(name),
  );
  for (const [, decorator] of decorators)
    decorator(decorator === v.IsEnum ? {} : undefined)(Dto.prototype, 'a');
  const names = ownValidations(Dto)
    .filter((validation) => !isOptionalMark(validation))
    .map(({ name }) => name);
  // These are new in 0.15, and the specs also run against 0.14.
  const absent = ['isISO31661Numeric', 'isISO6391'].filter((name) => !(name in v));
  expect([...names, ...absent].sort()).toEqual([...KNOWN_RULES.keys()].sort());
});

test('@IsOptional is told from a @ValidateIf that looks like it', () => {
  const other = 'b';
  class Dto {
    @v.IsOptional() a?: string;
    @v.ValidateIf((object) => object[other] !== null && object[other] !== undefined) c?: string;
  }
  expect(ownValidations(Dto).map(isOptionalMark)).toEqual([true, false]);
});
