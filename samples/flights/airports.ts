import { Type } from 'class-transformer';
import { IsArray, IsNumber, IsOptional, IsString, Length, ValidateNested } from 'class-validator';
import { Doc, LuaError, LuaFunction, LuaService, Param } from 'yith';
import { Page, pageOf, PageQuery } from './paging';

export class Airport {
  @Doc('The code that flights use.') @IsString() iata!: string;
  @IsString() name!: string;
  @IsString() city!: string;
  @Doc('Two letters, such as CA.') @IsString() state!: string;
  @IsString() country!: string;
  @IsNumber() latitude!: number;
  @IsNumber() longitude!: number;
}

class AirportQuery extends PageQuery {
  @Doc('Two letters, such as CA.') @IsOptional() @Length(2, 2) state?: string;
  @Doc('Part of the name or the city, in any case.') @IsOptional() @IsString() text?: string;
}

class AirportPage extends Page {
  @IsArray() @ValidateNested({ each: true }) @Type(() => Airport) rows!: Airport[];
}

@Doc('The 3,376 airports of the United States.')
export class Airports extends LuaService {
  override readonly namespace = 'airports';

  constructor(private readonly airports: readonly Airport[]) {
    super();
  }

  @LuaFunction({ returns: () => Airport, effect: 'read' })
  @Doc('Get the name and location of one airport by its code.', {
    example: 'return airports.get("SFO").city',
  })
  get(@Param('iata', 'Airport code, such as SFO.') iata: string): Airport {
    const airport = this.airports.find((candidate) => candidate.iata === iata.toUpperCase());
    if (airport === undefined)
      throw new LuaError(`no airport has the code ${iata}. airports.find searches by name.`);
    return airport;
  }

  @LuaFunction({ returns: () => AirportPage, effect: 'read' })
  @Doc('Find airports by state, city or name, a page at a time.', {
    example: 'return airports.find({ state = "WA", text = "seattle" }).rows',
  })
  find(@Param('query') query: AirportQuery): AirportPage {
    const state = query.state?.toUpperCase();
    const text = query.text?.toLowerCase() ?? '';
    const matching = this.airports.filter(
      (airport) =>
        (!state || airport.state === state) &&
        `${airport.name}\n${airport.city}`.toLowerCase().includes(text),
    );
    return pageOf(matching, query);
  }
}
