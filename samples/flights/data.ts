import { parse } from 'csv-parse/sync';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Airport } from './airports';
import type { Flight } from './flights';

// The package's own loader fetches over the network, so its files are read directly.
const DATA = join(__dirname, '..', '..', 'node_modules', 'vega-datasets', 'data');

/** 20,000 US flights of early 2001, from the Bureau of Transportation Statistics. */
export function loadFlights(): Flight[] {
  const rows = JSON.parse(readFileSync(join(DATA, 'flights-20k.json'), 'utf8')) as Flight[];
  return rows.map((row) => ({ ...row, date: row.date.replaceAll('/', '-').replace(' ', 'T') }));
}

/** US airports, from the Federal Aviation Administration. */
export function loadAirports(): Airport[] {
  return parse<Airport>(readFileSync(join(DATA, 'airports.csv')), {
    columns: true,
    cast: (value, { column }) => (column === 'latitude' || column === 'longitude' ? Number(value) : value),
  });
}
