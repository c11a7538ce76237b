import { Type } from 'class-transformer';
import * as v from 'class-validator';
import { Doc, unionOf } from 'yith';
import { testApi } from '../../../support/test-api';

const api = testApi();

describe('unionOf', () => {
  class Card {
    @v.Equals('card') readonly kind = 'card';
    @v.Length(4, 4) last4!: string;
  }
  class Transfer {
    @v.IsIn(['sepa', 'swift']) kind!: 'sepa' | 'swift';
    @Doc('Account.') iban!: string;
  }
  const [takes, returns] = [
    api.taking(unionOf(Card, Transfer, String)),
    api.returning([unionOf(Card, Transfer)]),
  ];

  test('builds the class that the discriminator names', async () => {
    expect(await takes.receives('{ kind = "swift", iban = "x" }')).toBeInstanceOf(Transfer);
    expect(await takes.receives('"cash"')).toBe('cash');
  });

  test.each([
    ['{ last4 = "1234" }', 'q.kind is missing: it must be one of "card", "sepa", "swift"'],
    ['{ kind = "crad" }', 'did you mean "card"?'],
    ['{ kind = "card", last4 = "1" }', 'q.last4 must have exactly 4 characters'],
    ['{ kind = "card", last4 = "1234", iban = "x" }', 'unknown field q.iban'],
  ])('refuses %s', async (lua, problem) => expect(await takes.refuses(lua)).toContain(problem));

  test("lets out only the member's own fields", async () => {
    expect(await returns.gives([{ kind: 'card', last4: '1234', iban: 'x' }])).toEqual([
      { kind: 'card', last4: '1234' },
    ]);
    expect(await returns.fails([{ kind: 'cash' }])).toContain('result[1].kind must be one of');
  });
});

describe("@Type's discriminator", () => {
  abstract class Pet {
    @v.IsString() name!: string;
  }
  class Cat extends Pet {
    @v.IsInt() lives!: number;
  }
  class Dog extends Pet {}
  const discriminator = {
    property: 'species',
    subTypes: [
      { value: Cat, name: 'cat' },
      { value: Dog, name: 'dog' },
    ],
  };
  class Home {
    @v.ValidateNested({ each: true }) @Type(() => Pet, { discriminator }) pets!: Pet[];
  }
  class Kennel {
    @Type(() => Pet, { discriminator, keepDiscriminatorProperty: true }) pet!: Pet;
  }
  const [home, kennel, dog] = [api.taking(Home), api.taking(Kennel), api.taking(Dog)];
  const returns = api.returning(Home);

  test('picks the class, and is written back from the class', async () => {
    const received = await home.receives(
      '{ pets = { { species = "cat", name = "a", lives = 9 }, { species = "dog", name = "b" } } }',
    );
    expect(received.pets).toStrictEqual([
      Object.assign(new Cat(), { name: 'a', lives: 9 }),
      Object.assign(new Dog(), { name: 'b' }),
    ]);
    expect(await returns.gives(received, 'return result.pets[1].species .. result.pets[2].species')).toBe(
      'catdog',
    );
  });

  test('is kept on request, and is not asked of a class that is used alone', async () => {
    expect((await kennel.receives('{ pet = { species = "dog", name = "b" } }')).pet.species).toBe('dog');
    expect(await dog.receives('{ name = "b" }')).toBeInstanceOf(Dog);
  });

  test('does not fall back to the base class', async () => {
    expect(await home.refuses('{ pets = { { species = "fish", name = "a" } } }')).toContain(
      'q.pets[1].species must be one of "cat", "dog"',
    );
  });
});
