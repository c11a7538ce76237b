import { setTimeout as sleep } from 'node:timers/promises';
import { LuaServerOptions } from 'yith';
import { shopServer } from '../support/shop';

const LIST = 'local list = {} for i = 1, 40 do list[i] = i end';

async function evaluate(code: string, options: Partial<LuaServerOptions>) {
  const server = shopServer(options);
  const result = await server.evaluate(`${LIST} ${code}`);
  await server.close();
  return result;
}

describe('calls that overlap', () => {
  it('wait for room once their arguments together pass valueBytes', async () => {
    let inFlight = 0;
    let most = 0;
    const { value } = await evaluate(
      'return parallel_map(list, function(n) return #echo(("x"):rep(3000)) + n end)',
      {
        limits: { valueBytes: 10_000 },
        async aroundCall(_call, next) {
          most = Math.max(most, ++inFlight);
          await sleep(5);
          inFlight--;
          return next();
        },
      },
    );
    expect(value).toEqual(Array.from({ length: 40 }, (_, index) => 3001 + index));
    expect(most).toBeLessThanOrEqual(3);
  });

  it('end the script once its unread results pass memoryMb', async () => {
    const { error, output, calls } = await evaluate(
      'print("before") parallel_map(list, function(n) while n == 40 do end echo(n) end)',
      { limits: { memoryMb: 32 }, aroundCall: async () => 'x'.repeat(4e6) },
    );
    expect([error?.kind, output]).toEqual(['memory', 'before\n']);
    expect(calls.length).toBeLessThan(20);
  });
});
