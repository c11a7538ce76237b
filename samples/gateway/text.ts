import { IsInt } from 'class-validator';
import { Doc, LuaFunction, LuaService, Param } from 'yith';

class TextSize {
  @Doc('Words, in any language.') @IsInt() words!: number;
  @Doc('Lines that are not blank.') @IsInt() lines!: number;
}

@Doc('Measures of text that Lua patterns cannot take.')
export class Text extends LuaService {
  override readonly namespace = 'text';
  private readonly segmenter = new Intl.Segmenter('en', { granularity: 'word' });

  @LuaFunction({ returns: () => TextSize, effect: 'read' })
  @Doc('Count the words and lines of a text.', { example: 'return text.measure("Two words").words' })
  measure(@Param('content', 'The text.') content: string): TextSize {
    const lines = content.split('\n').filter((line) => line.trim() !== '');
    let words = 0;
    for (const line of lines) {
      for (const { isWordLike } of this.segmenter.segment(line)) if (isWordLike) words += 1;
    }
    return { words, lines: lines.length };
  }
}
