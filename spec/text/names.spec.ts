import { isLuaIdentifier, LUA_GLOBALS, luaKey, luaString, snakeCase } from '../../lib/text/lua-names';
import { nearest } from '../../lib/text/nearest';
import { testApi } from '../support/test-api';

const api = testApi();
api.taking(String);

test.each([
  ['cancelOrder', 'cancel_order'],
  ['getHTTPStatus', 'get_http_status'],
  ['listIDs', 'list_ids'],
  ['listURLsByHost', 'list_urls_by_host'],
  ['base64Encode', 'base64_encode'],
  ['already_snake', 'already_snake'],
])('the method %s is %s in Lua', (method, name) => expect(snakeCase(method)).toBe(name));

test('keywords and other text are not identifiers, and take brackets as keys', () => {
  expect(['end', '1a', 'a-b', 'é', '', 'a\n'].filter(isLuaIdentifier)).toEqual([]);
  expect(['_a1', 'end', 'a b'].map(luaKey)).toEqual(['_a1', '["end"]', '["a b"]']);
});

test('Lua reads a quoted string back as the same text', async () => {
  const text = 'a"b\\c\n\r\t\u00001\u007f\u0085\u2028]] --日本😀';
  expect(luaString(text)).not.toMatch(/[\p{Cc}\u2028]/u);
  expect((await api.evaluate(`return ${luaString(text)}`)).value).toBe(text);
});

test('every global of a script is one that no function may hide, except the newer ones, which give way', async () => {
  const { value } = await api.evaluate(
    'local all = {} for name in pairs(_G) do all[#all + 1] = name end return all',
  );
  expect(value).toContain('print');
  expect((value as string[]).filter((name) => !LUA_GLOBALS.has(name) && !/^(api_|f1$)/.test(name))).toEqual([
    'all_pages',
    'sleep',
    'keep',
    'kept',
    'attach',
  ]);
});

test.each([
  ['custmer', 'customer'],
  ['CUSTOMER', 'customer'],
  ['perPage', 'per_page'],
  ['di', 'id'],
  ['nmae', 'name'],
  ['customer_name', 'customer'],
  ['colour', undefined],
  ['x', undefined],
  ['', undefined],
  ['customer'.repeat(100_000), undefined],
])('the name nearest to slip %# is found, or none', (slip, name) => {
  expect(nearest(slip, ['customer', 'per_page', 'id', 'name'])[0]).toBe(name);
});

test('near names come best first', () => {
  expect(nearest('get_ordr', ['get_orders', 'list', 'get_order'], 5)).toEqual(['get_order', 'get_orders']);
});
