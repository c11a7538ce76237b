import fc from 'fast-check';
import { LuaServer, type SchemaFunction, SchemaService } from 'yith';
import { list, object, ref, STRING } from '../support/schemas';

/** Words that begin, resemble or stand for one another. */
const word = fc.constantFrom(
  ...'pay payment payout paymant order orders older ordeal add create get remove item items'.split(' '),
);
const words = fc.array(word, { minLength: 1, maxLength: 4 });
const className = fc.constantFrom('Item', 'item', 'Item2', 'Order', 'PayArgs');
const table = fc
  .dictionary(fc.constantFrom('pay', 'item'), fc.oneof(fc.constant(STRING), className.map(ref)), {
    maxKeys: 2,
  })
  .map((fields) => object({ id: STRING, ...fields }));
const $defs = fc.record({ Item: table, item: table, Item2: table, Order: table, PayArgs: table });

const functions = fc.tuple($defs, $defs).chain(([first, second]) =>
  fc.uniqueArray(
    fc.record({
      name: words.map((parts) => parts.slice(0, 2).join('_')),
      description: words.map((parts) => parts.join(' ')),
      effect: fc.constantFrom('read' as const, 'read' as const, 'write' as const),
      scopes: fc.subarray(['held', 'other']),
      inputSchema: table.map((schema) => ({ ...schema, $defs: first })),
      outputSchema: fc
        .tuple(className, fc.constantFrom(first, second, { ...first, Order: second.Order }))
        .map(([name, definitions]) => list(ref(name), { $defs: definitions })),
      handler: fc.constant(() => []),
    }),
    { selector: ({ name }) => name, minLength: 4, maxLength: 14 },
  ),
);

const auth = { subject: 'caller', scopes: ['held'] };

async function replies(offered: SchemaFunction[], readOnly: boolean, queries: string[]) {
  const services = ['shop', 'bank'].map(
    (namespace, side) =>
      new SchemaService({ namespace, functions: offered.filter(({ name }) => name.length % 2 === side) }),
  );
  const server = new LuaServer({ name: 'test', version: '1.0.0', services, readOnly });
  const calls: [string, object][] = [
    ['help', {}],
    ['list', {}],
    ['list', { namespace: 'shap' }],
    ...['shop', 'bank', 'Item', 'Item2', 'Item3', 'Order', 'Ordr'].map((name): [string, object] => [
      'docs',
      { name },
    ]),
    ...queries.flatMap((query): [string, object][] => [
      ['search', { query, count: 20 }],
      ['docs', { name: query }],
    ]),
  ];
  const texts: string[] = [];
  for (const [tool, args] of calls) texts.push((await server.callTool(tool, args, { auth })).content[0].text);
  await server.close();
  return texts;
}

it('answers a caller just as a server that never had the functions which are hidden from that caller', async () => {
  const query = fc.oneof(
    words.map((parts) => parts.join(' ')),
    fc.constantFrom('paym', 'ord', 'paymint', 'olrder', 'pay_order', 'shop.pay'),
  );
  await fc.assert(
    fc.asyncProperty(
      functions,
      fc.boolean(),
      fc.array(query, { minLength: 8 }),
      async (all, readOnly, queries) => {
        const visible = all.filter(
          (fn) => !fn.scopes.includes('other') && (!readOnly || fn.effect === 'read'),
        );
        expect(await replies(all, readOnly, queries)).toEqual(await replies(visible, readOnly, queries));
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

it('gives a script the same scores', async () => {
  const fn = (name: string, scopes: string[]) => ({
    name,
    description: 'Make a payment.',
    inputSchema: {},
    scopes,
    handler: () => null,
  });
  const results: unknown[] = [];
  for (const hidden of [[], [fn('pay', ['other'])]]) {
    const services = [new SchemaService({ functions: [...hidden, fn('settle', [])] })];
    const server = new LuaServer({ name: 'test', version: '1.0.0', services });
    results.push((await server.evaluate('return api_search("pay")', { auth })).value);
    await server.close();
  }
  expect(results[0]).toMatchObject([{ name: 'settle' }]);
  expect(results[1]).toEqual(results[0]);
});
