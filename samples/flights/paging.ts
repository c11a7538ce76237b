import { IsInt, IsOptional, Max, Min } from 'class-validator';
import { Doc } from 'yith';

export class PageQuery {
  @Doc('The page to return.') @IsInt() @Min(1) page: number = 1;
  @Doc('Rows on a page.') @IsInt() @Min(1) @Max(5000) per_page: number = 1000;
}

export class Page {
  @Doc('Matching rows on all pages.') @IsInt() total!: number;
  @Doc('Pass it as page to go on; nil on the last page.') @IsOptional() @IsInt() next_page?: number;
}

export function pageOf<Row>(rows: readonly Row[], { page, per_page }: PageQuery): Page & { rows: Row[] } {
  const end = page * per_page;
  return {
    rows: rows.slice(end - per_page, end),
    total: rows.length,
    next_page: end < rows.length ? page + 1 : undefined,
  };
}
