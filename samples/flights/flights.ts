import { Transform, Type } from 'class-transformer';
import {
  IsArray,
  IsInt,
  IsISO8601,
  IsOptional,
  IsString,
  Length,
  Matches,
  ValidateNested,
} from 'class-validator';
import { Doc, LuaFunction, LuaService, Param } from 'yith';
import { Page, pageOf, PageQuery } from './paging';

const DAY = /^\d{4}-\d{2}-\d{2}$/;
const UpperCase = Transform(({ value }: { value?: string }) => value?.toUpperCase());

export class Flight {
  @Doc('Local time of departure, as in 2001-01-31T18:05.') @IsString() date!: string;
  @Doc('Minutes late; negative if early.') @IsInt() delay!: number;
  @Doc('Miles.') @IsInt() distance!: number;
  @Doc('Airport code.') @IsString() origin!: string;
  @Doc('Airport code.') @IsString() destination!: string;
}

class FlightQuery extends PageQuery {
  @Doc('Airport code, such as SFO.') @IsOptional() @Length(3, 4) @UpperCase origin?: string;
  @Doc('Airport code, such as JFK.') @IsOptional() @Length(3, 4) @UpperCase destination?: string;

  @Doc('First day, as in 2001-01-31.')
  @IsOptional()
  @IsISO8601({ strict: true })
  @Matches(DAY)
  date_from?: string;

  @Doc('Last day, included.')
  @IsOptional()
  @IsISO8601({ strict: true })
  @Matches(DAY)
  date_to?: string;

  @Doc('Only flights at least this many minutes late.') @IsOptional() @IsInt() min_delay?: number;
}

class FlightPage extends Page {
  @IsArray() @ValidateNested({ each: true }) @Type(() => Flight) rows!: Flight[];
}

@Doc('A sample of 20,000 US domestic flights from January to March 2001.')
export class Flights extends LuaService {
  override readonly namespace = 'flights';

  constructor(private readonly flights: readonly Flight[]) {
    super();
  }

  @LuaFunction({ returns: () => FlightPage, effect: 'read' })
  @Doc('Find flights with their delays and distances, a page at a time, in order of departure.', {
    keywords: ['late', 'route'],
    example: `local page, late = 1, 0
while page do
  local found = flights.find({ origin = "SFO", page = page, per_page = 5000 })
  for _, flight in ipairs(found.rows) do
    if flight.delay > 15 then late = late + 1 end
  end
  page = found.next_page
end
return late`,
  })
  find(@Param('query') query: FlightQuery): FlightPage {
    const { origin, destination, date_from: from, date_to: to, min_delay: minDelay } = query;
    const matching = this.flights.filter(
      (flight) =>
        (!origin || flight.origin === origin) &&
        (!destination || flight.destination === destination) &&
        (!from || flight.date >= from) &&
        (!to || flight.date.slice(0, to.length) <= to) &&
        flight.delay >= (minDelay ?? -Infinity),
    );
    return pageOf(matching, query);
  }
}
