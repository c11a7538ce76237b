import fc from 'fast-check';
import { Int, Json } from 'yith';
import { INTEGER, object, schemaService } from '../support/schemas';
import { testApi } from '../support/test-api';

const ID = '9007199254740993';
const api = testApi({ setup: [require.resolve('../guest/setup-modules/integers.js')] });
const [takesInt, takesNumber, takesJson, takesBigInt] = [Int, Number, Json, BigInt].map((type) =>
  api.taking(type),
);
const givesBigInt = api.returning(BigInt);
const write = api.declare(() => {}, { effect: 'write' }, [{ type: () => [BigInt] }]);
api.add(schemaService({ name: 'by_schema', inputSchema: object({ id: INTEGER }) }));

it('prints, returns and sends every 64-bit integer with all its digits', async () => {
  const long = fc.bigInt(-(2n ** 63n) + 1n, 2n ** 63n - 1n).filter((n) => !Number.isSafeInteger(Number(n)));
  for (const n of fc.sample(long, { seed: 1, numRuns: 30 })) {
    expect(
      await api.evaluate(`print({ ${n} }, json.encode(${n})) return { a = { ${n} } }, ${n}`),
    ).toMatchObject({
      text: `{${n}}\t${n}\n{"a":[${n}]}\n${n}`,
      value: { a: [String(n)] },
    });
    expect(await takesBigInt.receives(String(n))).toBe(n);
  }
});

it('keeps the digits in a value that is cut, and in the list of writes', async () => {
  const cut = await api.evaluate(`local t = {} for i = 1, 9999 do t[i] = { ${ID} } end return t`);
  expect(cut.text).toMatch(new RegExp(`^\\[\\[${ID}\\],.*Cut to fit`, 's'));
  expect((await api.evaluate(`${write}({ ${ID} }) error("stop")`)).text).toContain(`${write}([${ID}])`);
});

it('refuses one wherever a handler would get a JavaScript number', async () => {
  const refusals = [
    await takesInt.refuses(ID),
    await takesNumber.refuses(ID),
    await takesJson.refuses(`{ ${ID} }`),
    (await api.evaluate(`by_schema({ id = ${ID} })`)).text,
  ];
  for (const text of refusals) expect(text).toMatch(new RegExp(`got ${ID} \\(.*2\\^53.*string`));
});

it('gives a string for a bigint result and from json.decode, which tonumber reads exactly', async () => {
  const script = `return type(result) .. type(json.decode("${ID}")) .. tonumber(result) + 1`;
  expect(await givesBigInt.gives(BigInt(ID), script)).toBe('stringstring9007199254740994');
});

it('keeps one exactly, as a value and as a key', async () => {
  const { value } = await api.evaluate(
    `local t = kept(keep({ [${ID}] = ${ID} })) return t[${ID}] - ${ID} + 1`,
  );
  expect(value).toBe(1);
});

it('never gives a setup module a rounded integer', async () => {
  expect((await api.evaluate(`return twice(21), type_read(${ID})`)).text).toBe('42\n"string"');
  for (const n of [ID, '1 << 52'])
    expect((await api.evaluate(`twice(${n})`)).text).toContain('exact only within');
});
