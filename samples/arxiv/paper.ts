import { IsArray, IsIn, IsInt, IsOptional, IsString } from 'class-validator';
import { Doc, Field } from 'yith';

export class Paper {
  @Doc('With its version, as in 2301.01234v2.') @IsString() id!: string;
  @IsString() title!: string;
  @Doc('The first 20.') @IsArray() @IsString({ each: true }) authors!: string[];
  @IsInt() author_count!: number;
  @IsString() abstract!: string;
  @Doc('The primary one first.') @IsArray() @IsString({ each: true }) categories!: string[];
  @Doc('The day of version 1 (UTC), as in 2024-01-31.') @IsString() published!: string;
  @Doc('The day of this version.') @IsString() updated!: string;
  @Doc('The abstract page.') @IsString() url!: string;
  @IsOptional() @IsString() comment?: string;
  @IsOptional() @IsString() journal_ref?: string;
  @IsOptional() @IsString() doi?: string;
}

export class SearchResult {
  @Doc('Matching papers on all pages.') @IsInt() total!: number;
  @Doc('Pass it as offset to go on; nil on the last page.') @IsOptional() @IsInt() next_offset?: number;
  @Doc('The query as arXiv got it.') @IsString() searched!: string;
  @Field(() => [Paper]) papers!: Paper[];
}

export class SavedPaper extends Paper {
  @Doc('Text from HTML has formulas as LaTeX; text from a PDF garbles them.')
  @IsIn(['html', 'pdf'])
  source!: 'html' | 'pdf';

  @Doc('How many pages read_paper has for it.') @IsInt() pages!: number;
}

export class PaperPage {
  @IsString() id!: string;
  @IsInt() page!: number;
  @IsInt() pages!: number;
  @Doc('Nil on the last page.') @IsOptional() @IsInt() next_page?: number;
  @IsString() text!: string;
}
