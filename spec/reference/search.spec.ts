import { Library } from '../fixtures/library';
import { described, numbered } from '../support/generated';
import { schemaService } from '../support/schemas';
import { toolText, useServers } from '../support/servers';
import { shopServer } from '../support/shop';

const server = shopServer({
  services: [
    new Library(),
    described({
      get: 'Read a record.',
      get_all: 'Get get get every record that one can get.',
      getHTTPStatus: 'Tell how a site is doing.',
      cancel_order: 'Call off a purchase.',
      list_orders: 'Show purchases.',
      tianqi: '查询城市的天气预报。',
      yoyaku: 'ホテルの部屋を予約します。',
      thai: 'ค้นหาร้านอาหารใกล้ฉัน',
      menu: 'Réserver un café à Zürich, près de la Straße.',
      pogoda: 'Прогноз погоды.',
      constructor: 'Build __proto__ things.',
    }),
  ],
});
afterAll(() => server.close());
const serve = useServers();

const names = async (query: string) => {
  const { value } = await server.evaluate(`return api_search(json.decode([[${JSON.stringify(query)}]]))`);
  return (value as { name: string }[]).map((hit) => hit.name);
};

it.each([
  ['get', 'get'],
  ['GET_ALL', 'get_all'],
  ['books.find({ title = "x" })', 'books.find'],
  ['burn', 'books.burn'],
  ['http status', 'getHTTPStatus'],
  ['cancelling my orders', 'cancel_order'],
  ['cancelOrder', 'cancel_order'],
  ['novels', 'books.find'],
  ['北京天气怎么样', 'tianqi'],
  ['ホテル予約', 'yoyaku'],
  ['ﾎﾃﾙ', 'yoyaku'],
  ['ร้านอาหาร', 'thai'],
  ['cafe zurich', 'menu'],
  ['CAFE\u0301', 'menu'],
  ['strasse', 'menu'],
  ['прогноз', 'pogoda'],
  ['constructor', 'constructor'],
  ['__proto__', 'constructor'],
  ['canc', 'cancel_order'],
  ['cancle', 'cancel_order'],
])('finds %j first as %s', async (query, name) => expect((await names(query))[0]).toBe(name));

describe('among functions that are much alike', () => {
  const functions = [
    [
      'tickets_get',
      'read',
      'Get a ticket\n\nSee [how to create and delete](https://example.invalid/create).',
    ],
    ['tickets_list', 'read', 'List tickets'],
    ['tickets_mine', 'read', 'List tickets of the authenticated user'],
    ['tickets_create', 'write', 'Create a ticket'],
    ['tickets_create_note', 'write', 'Create a ticket note'],
    ['tickets_delete', 'destructive', 'Delete a ticket'],
    ['locks_get', 'read', 'Get a ticket lock'],
    ['locks_put', 'write', 'Put a lock on a ticket for a while'],
    ['admins_list', 'read', 'List admins'],
  ] as const;

  it.each([
    ['add a ticket', 'tickets_create'],
    ['remove a ticket', 'tickets_delete'],
    ['show a ticket', 'tickets_get'],
    ['show tickets', 'tickets_list'],
    ['my tickets', 'tickets_mine'],
    ['lock a ticket', 'locks_put'],
    ['list administrators', 'admins_list'],
  ])('finds %j first as %s', async (query, name) => {
    const service = schemaService(
      ...functions.map(([name, effect, description]) => ({ name, effect, description })),
    );
    expect((await toolText(serve({ services: [service] }), 'search', { query })).split('(')[0]).toBe(name);
  });
});

it('gives signatures, and the full docs of the best hit alone', async () => {
  const text = await toolText(server, 'search', { query: 'find books', count: 2 });
  expect(text).toMatch(/^books.find\(.*\nbooks.burn\(/);
  expect(text).toContain(await toolText(server, 'docs', { name: 'books.find' }));
  expect(text).not.toContain('function books.burn');
});

it.each(['xylophone', '', '???'])('says what to try when nothing matches %j', async (query) => {
  expect(await server.callTool('search', { query })).toMatchObject({
    isError: false,
    content: [{ text: expect.stringMatching(/No function matches.*list.*books/) }],
  });
});

it('lets other work run while a large catalog is indexed', async () => {
  const large = serve({ services: [numbered(3000)] });
  await large.callTool('help');
  let turns = 0;
  let counting = true;
  const count = () => counting && (turns++, setImmediate(count));
  count();
  const text = await toolText(large, 'search', { query: 'item of kind 2718' });
  counting = false;
  expect(text).toMatch(/^get_item_2718\(/);
  expect(turns).toBeGreaterThan(2);
});
