import { IsRFC3339 } from 'class-validator';
import { Doc, Field, Int, LuaFunction, LuaServer, LuaService, Param, SchemaService } from 'yith';

class Query {
  @Field(() => Date, { optional: true }) at?: Date;
  @Field(() => String, { optional: true }) @IsRFC3339() text?: string;
  @Field(() => [Int], { optional: true }) ids?: number[];
}

class Classes extends LuaService {
  @LuaFunction() @Doc('Take it.') byClass(@Param('args') _args: Query): void {}
}

const time = { type: 'string', format: 'date-time' };
const properties = { at: time, text: time, ids: { type: 'array', items: { type: 'integer' } } };
const bySchema = { name: 'by_schema', description: 'Take it.', inputSchema: { properties }, handler() {} };
const server = new LuaServer({
  name: 'both',
  version: '1',
  services: [new Classes(), new SchemaService({ functions: [bySchema] })],
});
afterAll(() => server.close());

describe.each(['by_class', 'by_schema'])('%s', (name) => {
  it.each([
    ['at = "2024-05-31T09:30:00"', '(the time has no zone: add Z for UTC, or an offset such as +02:00)'],
    ['text = "2024-05-31T09:30:00"', '(the time has no zone: add Z for UTC, or an offset such as +02:00)'],
    ['at = "2023-02-30T09:30:00Z"', '(there is no such day)'],
    ['at = "2024-05-31T25:30:00Z"', '(there is no such time)'],
    ['ids = 1', 'args.ids must be a list, got 1 (put even a single item in braces)'],
    ['ids = { 2^60 }', '(a float is exact only within ±(2^53 - 1))'],
    ['idz = {}', 'unknown field args.idz (did you mean ids?)'],
    ['colour = 1', 'unknown field args.colour (the fields are at, text, ids)'],
  ])('words { %s } as the other source does', async (fields, problem) => {
    expect((await server.evaluate(`${name}({ ${fields} })`)).error?.message).toContain(problem);
  });
});
