import { createHash } from 'node:crypto';
import { Probe } from '../support/probe';
import { toolText, useServers } from '../support/servers';
import { MapStore } from '../support/store';

const serve = useServers();
const digest = (value: unknown) =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
const ID = '0123456789abcdef0123';

/** As format 1 stores them. A later release must still open each. */
const ENTRIES = [
  ['kept', `k_${ID}`, '{"n":3.0,"rows":[]}'],
  ['shape', '', '[["look",{"types":[],"fields":[["id",{"types":["integer"]}]]}]]'],
  [
    'journal',
    `r_${ID}`,
    '{"round":0,"state":"open","usesClock":false,"usesRandom":false,"entries":[{"name":"save","args":"1","line":1,"outcome":"completed","result":"7","whole":"{=1;}","leaves":{"/0":"1"}}]}',
  ],
] as const;

it('opens what was stored in format 1', async () => {
  const store = new MapStore();
  for (const [kind, id, body] of ENTRIES) {
    const key = `yith.${digest(['old', 'local'])}.${kind}.${digest(id)}`;
    store.texts.set(key, `yith/1 9999999999999 ${body.length}\n${body}`);
  }
  const server = serve({ name: 'old', services: [new Probe()], store });
  expect((await server.evaluate(`tostring(kept("k_${ID}").n)`)).value).toBe('3.0');
  expect(await toolText(server, 'docs', { name: 'look' })).toContain('{ id: integer }');
  expect((await server.evaluate('save(1)', { resume: `r_${ID}` })).value).toBe(7);
});
