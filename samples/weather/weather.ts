import { IsIn, IsNumber, IsOptional, IsString, Length } from 'class-validator';
import { Doc, LuaError, LuaFunction, LuaService, Param } from 'yith';
import { conditionsOf } from './conditions';
import { locate } from './locate';
import { type OpenMeteo, type Unit, UNITS } from './open-meteo';

class WeatherQuery {
  @Doc('A town, as in "Paris", "Paris, France" or "Springfield, IL"; a postcode; or "latitude, longitude".')
  @IsString()
  @Length(2, 200)
  location!: string;

  @IsIn(UNITS) unit: Unit = 'celsius';
}

class CurrentWeather {
  @Doc('The place that was found.') @IsString() location!: string;
  @Doc('Local time, as in 2024-01-31T18:15.') @IsString() time!: string;
  @IsString() time_zone!: string;
  @IsNumber() temperature!: number;
  @IsOptional() @IsNumber() feels_like?: number;
  @IsIn(UNITS) unit!: Unit;
  @Doc('Such as "partly cloudy".') @IsOptional() @IsString() conditions?: string;
  @Doc('Relative, in percent.') @IsOptional() @IsNumber() humidity?: number;
  @IsOptional() @IsNumber() wind_speed?: number;
  @IsIn(['km/h', 'mph']) wind_unit!: 'km/h' | 'mph';
}

export class Weather extends LuaService {
  constructor(private readonly openMeteo: OpenMeteo) {
    super();
  }

  @LuaFunction({ returns: () => CurrentWeather, effect: 'read' })
  @Doc('Get the current weather in a place. A name that several places share is an error that lists them.', {
    keywords: ['temperature', 'rain', 'snow', 'wind', 'humidity', 'hot', 'cold', 'warm', 'city'],
    example: 'return get_current_weather({ location = "Paris, France", unit = "celsius" })',
  })
  async getCurrentWeather(@Param('query') { location, unit }: WeatherQuery): Promise<CurrentWeather> {
    const { signal } = this.context;
    const place = await locate(location, this.openMeteo, signal);
    const { current, timezone } = await this.openMeteo.current(place, unit, signal);
    if (current.temperature_2m === null) throw new LuaError(`Open-Meteo has no data for ${place.label} now.`);
    return {
      location: place.label,
      time: current.time,
      time_zone: timezone,
      temperature: current.temperature_2m,
      feels_like: current.apparent_temperature ?? undefined,
      unit,
      conditions: conditionsOf(current.weather_code),
      humidity: current.relative_humidity_2m ?? undefined,
      wind_speed: current.wind_speed_10m ?? undefined,
      wind_unit: unit === 'celsius' ? 'km/h' : 'mph',
    };
  }
}
