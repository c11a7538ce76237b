import cases from '../cases/values.json';
import { shopServer } from '../support/shop';

const server = shopServer();
afterAll(() => server.close());

test.each(cases.filter((entry) => 'value' in entry))('$name returns its value', async ({ code, value }) => {
  const evaluation = await server.evaluate(code);
  expect(evaluation.error).toBeUndefined();
  expect(evaluation.value).toEqual(value);
});

test.each(cases.filter((entry) => 'mentions' in entry))(
  '$name is refused with its cause',
  async ({ code, mentions }) => {
    const { ok, text } = await server.evaluate(code);
    expect(ok).toBe(false);
    for (const mention of mentions!) expect(text).toContain(mention);
  },
);
