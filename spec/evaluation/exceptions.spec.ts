import * as nest from '@nestjs/common';
import { Transform } from 'class-transformer';
import { IsString } from 'class-validator';
import { LuaError } from 'yith';
import { testApi } from '../support/test-api';

class Duplicate extends Error {}

const logged: string[] = [];
const mapError = jest.fn((thrown: any) => {
  if (thrown instanceof Duplicate) return new LuaError('that name is taken');
  return thrown.message === 'breaks' ? thrown.no.such : thrown;
});
const api = testApi({ maskErrors: true, mapError, logger: { error: (message) => logged.push(message) } });
let thrown;
const write = api.declare(() => Promise.reject(thrown), { effect: 'write' });

beforeEach(() => {
  logged.length = 0;
  mapError.mockClear();
});

const MASKED = 'an internal error occurred. The server has logged it.';

it.each([
  [
    new nest.ConflictException({ errors: { name: 'taken' } }),
    '{"errors":{"name":"taken"}} (HTTP 409)',
    'failed',
  ],
  [new nest.NotFoundException('No such order'), 'No such order (HTTP 404)', 'failed'],
  [new nest.ForbiddenException(), 'Forbidden (HTTP 403)', 'failed'],
  [new nest.BadRequestException(['too long', 'no digit']), 'too long; no digit (HTTP 400)', 'failed'],
  [
    new nest.HttpException({ status: 422, error: 'Expired' }, 422),
    '{"status":422,"error":"Expired"} (HTTP 422)',
    'failed',
  ],
  [
    new nest.HttpException('Slow down', 429, { cause: new Error('secret') }),
    'Slow down (HTTP 429)',
    'failed',
  ],
  [new Duplicate('secret'), 'that name is taken', 'failed'],
  [new nest.RequestTimeoutException(), 'Request Timeout (HTTP 408)', 'unknown'],
  [new nest.BadGatewayException('The bank is down'), 'The bank is down (HTTP 502)', 'unknown'],
  [Object.assign(new Error('secret'), { status: 404 }), MASKED, 'unknown'],
  [new Error('breaks'), MASKED, 'unknown'],
])('%s gives the script "%s", and the write is %s', async (error, message, outcome) => {
  thrown = error;
  expect(await api.evaluate(`${write}()`)).toMatchObject({
    error: { message: `${write}: ${message}` },
    calls: [{ outcome }],
  });
  expect(mapError).toHaveBeenCalledTimes(1);
  expect(logged).toEqual(outcome === 'unknown' ? [`${write} threw`] : []);
});

class Period {
  @Transform(() => {
    throw new nest.BadRequestException('Use a month');
  })
  @IsString()
  from: string;
}
const period = api.taking(Period);

it("gives the reason of a transform's exception too", async () => {
  expect(await period.refuses('{ from = "x" }')).toContain('Use a month');
});
