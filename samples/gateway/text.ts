import { IsInt } from 'class-validator';
import { Doc, LuaFunction, LuaService, Param } from 'yith';

class TextSize {
  @Doc('Runs of letters or digits, in any alphabet.') @IsInt() words!: number;
  @Doc('Lines that are not blank.') @IsInt() lines!: number;
}

@Doc('Measures of text that Lua patterns cannot take.')
export class Text extends LuaService {
  override readonly namespace = 'text';

  @LuaFunction({ returns: () => TextSize, effect: 'read' })
  @Doc('Count the words and lines of a text.', { example: 'return text.measure("Two words").words' })
  measure(@Param('content', 'The text.') content: string): TextSize {
    const words = content.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    const lines = content.split('\n').filter((line) => line.trim() !== '');
    return { words: words.length, lines: lines.length };
  }
}
