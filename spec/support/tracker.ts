import { IsIn, IsInt, IsOptional, IsString, MaxLength, ValidateBy } from 'class-validator';
import { Doc, Json, LuaFunction, LuaService, Param, SchemaService } from 'yith';

class Ticket {
  @IsInt() id!: number;
  @IsString() title!: string;
  @IsIn(['open', 'closed', 'blocked']) state!: string;
  @IsInt() minutes!: number;
  @IsOptional() @IsString() due?: string;
}

/** Projects come to exist while a script runs. */
const projects = new Set<string>();

class NewTicket {
  @IsString() @MaxLength(10) title!: string;
  @IsOptional() @IsIn(['open', 'closed']) state?: string;
  @IsOptional()
  @IsString()
  @ValidateBy({ name: 'exists', validator: { validate: (name) => projects.has(name) } })
  project?: string;
}

const TICKETS = [
  { id: 1, title: 'One', state: 'open', minutes: 30 },
  { id: 2, title: 'Two', state: 'closed', minutes: 45 },
];

/** Typed and untyped results, and writes that are counted. */
export class Tracker extends LuaService {
  writes = 0;

  @LuaFunction({ returns: () => [Ticket], effect: 'read' })
  @Doc('List tickets.')
  tickets() {
    return TICKETS;
  }

  @LuaFunction({ returns: () => Ticket })
  @Doc('Create a ticket.')
  createTicket(@Param('ticket') { title }: NewTicket) {
    this.writes += 1;
    return { id: 3, title, state: 'open', minutes: 0 };
  }

  @LuaFunction()
  @Doc('Create a project.')
  createProject(@Param('name') name: string): void {
    this.writes += 1;
    projects.add(name);
  }

  @LuaFunction({ returns: () => Json, effect: 'read' })
  @Doc('Give a value back, with no type.')
  echo(@Param('value', { type: () => Json }) value: unknown) {
    return value as never;
  }
}

const answering = (name: string, result: unknown, inputSchema = {}) => ({
  name,
  description: 'A tool.',
  effect: 'read' as const,
  inputSchema,
  handler: () => result,
});

const payment = (kind: string, field: string) => ({
  type: 'object',
  properties: { kind: { const: kind }, [field]: { type: 'string' } },
  required: ['kind', field],
});

export const untyped = () =>
  new SchemaService({
    functions: [
      answering('product', {
        name: 'Lamp',
        variants: { 101: { available: true, price: 5 }, 102: { available: false, price: 6, sale: 4 } },
      }),
      answering('read_file', { content: 'some text' }),
      answering('issues', {
        total: 2,
        nextCursor: 'b',
        items: [
          { number: 1, state: 'OPEN', user: { login: 'a' }, assignee: 'a', closed_at: null, parent: '2' },
          { number: 2, state: 'CLOSED', user: { login: 'b' }, assignee: 'b', closed_at: null, draft: true },
        ],
      }),
      answering('pay', 'paid', {
        type: 'object',
        properties: {
          cents: { type: 'integer', maximum: 100 },
          by: { oneOf: [payment('card', 'last4'), payment('transfer', 'iban')] },
        },
      }),
    ],
  });
