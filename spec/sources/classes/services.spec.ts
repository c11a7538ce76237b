import { Doc, Int, LuaFunction, LuaService, Param, Prompt } from 'yith';
import { assembleCatalog } from '../../../lib/catalog/assemble-catalog';
import { testApi } from '../../support/test-api';
import { catalogOf } from '../../support/reflected';

@Doc('Counts things.', { keywords: ['tally'] })
class Counter extends LuaService {
  constructor(
    override readonly namespace: string,
    protected total = 0,
  ) {
    super();
  }

  @LuaFunction({ returns: () => Int, effect: 'read' })
  @Doc('Add to the total.', { example: 'return a.add_up(1)' })
  addUp(@Param('amount') amount: number) {
    return (this.total += amount);
  }

  @LuaFunction({ effect: 'destructive', scopes: ['admin'] })
  @Doc('Start again.')
  reset(@Param('to') to: number): void {
    this.total = to;
  }
}

class Doubler extends Counter {
  override addUp(amount: number) {
    return super.addUp(2 * amount);
  }

  @LuaFunction({ name: 'wipe' })
  @Doc('Wipe it.')
  override reset(to: number): void {
    super.reset(to);
  }

  @LuaFunction() @Doc('The total.') peek(): number {
    return this.total;
  }
}

const api = testApi();
[new Counter('a'), new Counter('b', 100), new Doubler('c')].forEach(api.add);

test('two instances serve under their own namespaces, and a subclass overrides and adds', async () => {
  expect((await api.evaluate('return { a.add_up(1), b.add_up(1), c.add_up(1), c.peek() }')).value).toEqual([
    1, 101, 2, 2,
  ]);
});

test('an override keeps the effect, scopes and parameters that it does not mention', () => {
  const { functions, services } = catalogOf(new Doubler('c'));
  expect([...functions.keys()]).toEqual(['c.add_up', 'c.wipe', 'c.peek']);
  expect(functions.get('c.wipe')).toMatchObject({
    description: 'Wipe it.',
    effect: 'destructive',
    scopes: ['admin'],
    keywords: ['tally'],
    parameters: [{ name: 'to' }],
  });
  expect(services[0].description).toBe('Counts things.');
});

test('a subclass leaves its parent as it was, and the default effect is a write', () => {
  expect(catalogOf(new Doubler('c')).functions.get('c.peek').effect).toBe('write');
  expect([...catalogOf(new Counter('a')).functions.keys()]).toEqual(['a.add_up', 'a.reset']);
});

test('a method that another decorator has wrapped keeps its parameters', () => {
  const logged = (_target, _member, descriptor) => {
    const inner = descriptor.value;
    descriptor.value = (...args) => inner(...args);
  };
  class Api extends LuaService {
    @LuaFunction() @Doc('Echo.') @logged echo(@Param('text') text: string): string {
      return text;
    }
  }
  expect(catalogOf(new Api()).functions.get('echo').parameters).toMatchObject([
    { name: 'text', optional: false },
  ]);
});

test('a prompt is named after its method', () => {
  class Api extends LuaService {
    @Prompt({ title: 'Review' }) @Doc('Review it.') reviewOrder(@Param('id') id: number) {
      return `Order ${id}`;
    }
  }
  const prompt = catalogOf(new Api()).prompts.get('review_order');
  expect(prompt).toMatchObject({ title: 'Review', description: 'Review it.' });
  expect(prompt.invoke([7])).toBe('Order 7');
});

test('documentation joins the catalog, also for a function that a prelude adds to a library', () => {
  const { catalog, problems } = assembleCatalog(
    [],
    [{ name: 'string.trim', signature: 'string.trim(s)', description: 'Trim.' }],
  );
  expect(problems).toEqual([]);
  expect(catalog.functions.get('string.trim')).toMatchObject({
    kind: 'guest',
    namespace: 'string',
    luadoc: '',
  });
});

test("the prompts of two instances are told apart by their services' namespaces", () => {
  class Reviewer extends Counter {
    @Prompt() @Doc('Review.') review() {
      return this.namespace;
    }
  }
  expect([...catalogOf(new Reviewer('a')).prompts.keys()]).toEqual(['review']);
  expect(catalogOf(new Reviewer('a'), new Reviewer('b')).prompts.get('b.review').invoke([])).toBe('b');
});
