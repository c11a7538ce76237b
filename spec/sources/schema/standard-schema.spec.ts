import { z } from 'zod';
import * as mini from 'zod/mini';
import { problemsOf } from '../../support/reflected';
import { schemaService } from '../../support/schemas';
import { testApi } from '../../support/test-api';

const api = testApi({ maskErrors: true });
const Booking = z.object({
  from: z.iso
    .date()
    .describe('The first day.')
    .transform((day) => new Date(day)),
  nights: z.int().min(1).default(1),
  guests: z.array(z.string().refine(async (name) => name !== 'banned', 'is not welcome')),
  code: z
    .string()
    .refine((text) => JSON.parse(text))
    .optional(),
});
const handler = jest.fn(({ from, nights }) => ({ year: from.getUTCFullYear(), nights, secret: 1 }));
api.add(
  schemaService(
    {
      name: 'book',
      inputSchema: Booking,
      outputSchema: z.object({ year: z.int(), nights: z.int() }),
      handler,
    },
    {
      name: 'mask',
      inputSchema: z.object({ code: z.string().regex(/^[a-z]+$/i), email: z.string().trim().email() }),
      outputSchema: z.object({
        code: z
          .string()
          .transform((code) => code.slice(-1))
          .pipe(z.string()),
        email: z.string(),
        kind: z.string().default('card'),
      }),
      handler: (args) => args,
    },
    {
      name: 'edited',
      inputSchema: Object.assign(z.toJSONSchema(z.object({ a: z.string() })), { required: [] }),
    },
  ),
);

it('documents the input and the output, and gives the handler what the schema makes', async () => {
  const { output, value } = await api.evaluate(
    'api_docs("book") return book({ from = "2030-01-31", guests = {} })',
  );
  expect(output).toMatch(/from string # The first day.*nights\? integer.*year integer/s);
  expect(value).toEqual({ year: 2030, nights: 1 });
});

it.each([
  ['guests = { "a", "banned" }', 'args.guests[2]: is not welcome'],
  ['guests = {}, nights = 0', 'args.nights must be at least 1'],
  ['guests = {}, night = 2', 'did you mean nights?'],
  ['guests = {}, code = "{"', 'args could not be checked: internal error'],
])('refuses %s before the handler', async (fields, message) => {
  handler.mockClear();
  expect(await api.evaluate(`book({ from = "2030-01-31", ${fields} })`)).toMatchObject({
    error: { kind: 'argument', message: expect.stringContaining(message) },
    calls: [{ outcome: 'refused' }],
  });
  expect(handler).not.toHaveBeenCalled();
});

it('accepts what the schema itself does, and lets the output schema make the result', async () => {
  const { value } = await api.evaluate('mask({ code = "ABC", email = " a@example.com" })');
  expect(value).toEqual({ code: 'C', email: 'a@example.com', kind: 'card' });
});

it('takes a converted schema as the JSON Schema that it is', async () => {
  expect((await api.evaluate('edited()')).value).toBe('{}');
});

it.each([
  [z.object({ at: z.date() }), 'that JSON Schema cannot express'],
  [mini.object({}), 'of zod that offers no JSON Schema'],
  [z.string(), 'not of an object'],
])('names a schema that cannot serve (%#)', (inputSchema, message) => {
  expect(problemsOf(schemaService({ inputSchema }))).toEqual([expect.stringContaining(message)]);
});
