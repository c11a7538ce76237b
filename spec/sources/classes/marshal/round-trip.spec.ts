import { inspect } from 'node:util';
import fc from 'fast-check';
import { luaKey, luaString } from '../../../../lib/text/lua-names';
import { testApi } from '../../../support/test-api';
import { generatedType } from './generated-types';

const SEED = Number(process.env.SEED ?? 20240531);
const api = testApi();

let sent: unknown;
let received: unknown[] = [];
const generated = fc.sample(generatedType, { seed: SEED, numRuns: 120 }).map(({ expression, values }) => ({
  values,
  give: api.declare(() => sent, { returns: () => expression }),
  take: api.declare((value) => void received.push(value), {}, [{ type: () => expression }]),
}));

/** Shows classes and every key, where toEqual would pass over them. */
const dump = (value) => inspect(value, { depth: null, sorted: true, maxArrayLength: null });

function forEachType(check) {
  return async () => {
    for (const type of generated) {
      const property = fc.asyncProperty(type.values, fc.nat(), (sample, choice) => {
        [sent, received] = [sample.value, []];
        return check(type, sample, choice);
      });
      await fc.assert(property, { seed: SEED, numRuns: 5 });
    }
  };
}

test(
  'any value of any type survives the trip to Lua and back',
  forEachType(async ({ give, take }, { value }) => {
    expect((await api.evaluate(`${take}(${give}())`)).error).toBeUndefined();
    expect(dump(received)).toBe(dump([value]));
  }),
);

test(
  'a value that is corrupted anywhere is refused with that path',
  forEachType(async ({ give, take }, { paths }, choice) => {
    const path = paths[choice % paths.length];
    const steps = path.map((step) => `[${typeof step === 'number' ? step : luaString(step)}]`);
    const shown = path.map((step) =>
      typeof step === 'number' ? `[${step}]` : luaKey(step).replace(/^(?!\[)/, '.'),
    );
    const { error } = await api.evaluate(`local q = ${give}() q${steps.join('')} = print ${take}(q)`);
    expect(error?.message).toContain(`${take}: q${shown.join('')} must be `);
    expect(received).toEqual([]);
  }),
);
