import { LuaServer } from 'yith';
import { OpenMeteo } from './open-meteo';
import { Weather } from './weather';

export function weatherServer(): LuaServer {
  return new LuaServer({
    name: 'weather',
    version: '1.0.0',
    description: 'The current weather anywhere, from Open-Meteo.com.',
    services: [new Weather(new OpenMeteo(process.env.OPEN_METEO_BASE_URL))],
  });
}
