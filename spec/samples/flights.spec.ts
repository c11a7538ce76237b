import { parse } from 'csv-parse/sync';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { callText, connect, ROOT, run } from '../support/processes';

const data = (name: string) => readFileSync(join(ROOT, 'node_modules/vega-datasets/data', name), 'utf8');
const flights: { date: string; origin: string; delay: number }[] = JSON.parse(data('flights-20k.json'));
const airports = parse<{ iata: string; name: string }>(data('airports.csv'), { columns: true });

it("answers the demo's question as plain TypeScript does", async () => {
  const expected = [...new Set(flights.map((flight) => flight.origin))]
    .map((iata) => {
      const delays = flights.filter((flight) => flight.origin === iata).map((flight) => flight.delay);
      return { iata, count: delays.length, mean: delays.reduce((a, b) => a + b) / delays.length };
    })
    .filter(({ count }) => count >= 100)
    .sort((a, b) => b.mean - a.mean)
    .slice(0, 10)
    .map(({ iata, count, mean }) => [
      iata,
      mean.toFixed(1),
      String(count),
      airports.find((airport) => airport.iata === iata)!.name,
    ]);

  const { status, stdout } = await run('samples/flights/demo.ts', []);
  expect(
    [...stdout.matchAll(/^ ?\d+\. (\w+) +([\d.]+) min over +(\d+) flights +(.*), \w\w$/gm)].map((row) =>
      row.slice(1),
    ),
  ).toEqual(expected);
  const [stayed, read] = [...stdout.matchAll(/([\d,]+) bytes/g)].map(([, digits]) =>
    Number(digits!.replaceAll(',', '')),
  );
  expect(stayed).toBeGreaterThan(JSON.stringify(flights).length);
  expect(read).toBeLessThan(stayed! / 100);
  expect(status).toBe(0);
});

it('filters by place and day, both ends included', async () => {
  const client = await connect('samples/flights/server.ts');
  const evaluate = async (code: string) => (await callText(client, 'evaluate', { code })).text;
  const found = await evaluate(
    'flights.find({ origin = "sfo", date_from = "2001-02-01", date_to = "2001-02-28", min_delay = 1 }).total',
  );
  const impossible = await evaluate('flights.find({ date_to = "2001-02-30" })');
  const city = await evaluate('airports.find({ state = "wa", text = "SEATTLE-TACOMA" }).rows[1].iata');
  await client.close();
  expect(Number(found)).toBe(
    flights.filter(
      (flight) => flight.origin === 'SFO' && flight.date.startsWith('2001/02') && flight.delay >= 1,
    ).length,
  );
  expect(impossible).toContain('date_to');
  expect(city).toBe('"SEA"');
});
