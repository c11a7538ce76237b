import { Transform } from 'class-transformer';
import { MinLength } from 'class-validator';
import { setTimeout as sleep } from 'node:timers/promises';
import { Probe } from '../support/probe';
import { serviceOf } from '../support/reflected';
import { useServers } from '../support/servers';

const serve = useServers();

it('starts an approved call before it decides on the next', async () => {
  let left = 1;
  const approve = () => sleep(5, left > 0);
  const { calls } = await serve({ services: [new Probe(() => --left)], approve }).evaluate(
    'parallel_map({1, 2, 3}, function(n) return (pcall(wipe, n)) end)',
  );
  expect(calls.map(({ outcome }) => outcome)).toEqual(['completed', 'refused', 'refused']);
});

it('lets a script catch a refused argument whose transform used eprint', async () => {
  class Query {
    @MinLength(3)
    @Transform(({ value }) => (service.context.eprint('warn'), value))
    name!: string;
  }
  const service: any = serviceOf({ takes: Query });
  const { value, ok } = await serve({ services: [service] }).evaluate('return (pcall(run, { name = "e" }))');
  expect([ok, value]).toEqual([true, false]);
});
