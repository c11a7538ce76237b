import { type Call, LuaServer } from 'yith';
import { Airports } from './airports';
import { loadAirports, loadFlights } from './data';
import { Flights } from './flights';

/** Logs the size of every result, which is how the demo knows what stayed in the sandbox. */
async function logSize(call: Call, next: () => Promise<unknown>): Promise<unknown> {
  const result = await next();
  console.error(`${call.name} returned ${Buffer.byteLength(JSON.stringify(result ?? null))} bytes`);
  return result;
}

void new LuaServer({
  name: 'flights',
  version: '1.0.0',
  description: 'US domestic flights of early 2001, and the airports that they use.',
  services: [new Flights(loadFlights()), new Airports(loadAirports())],
  aroundCall: process.env.FLIGHTS_LOG_CALLS ? logSize : undefined,
}).run();
