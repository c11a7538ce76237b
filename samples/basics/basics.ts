import { IsString } from 'class-validator';
import { Doc, LuaFunction, LuaService, Param } from 'yith';

class Message {
  @Doc('The text.') @IsString() str!: string;
}

export class Basics extends LuaService {
  @LuaFunction({ returns: () => Message, effect: 'read' })
  @Doc('Print a text and answer it.', { example: 'return do_something({ str = "hello" })' })
  doSomething(@Param('input') input: Message): Message {
    this.context.println(input.str);
    if (input.str === 'BAD_INPUT') this.context.eprintln('That input is bad.');
    if (input.str === 'OTHER_BAD_INPUT') this.context.abort('That input is bad too.');
    return { str: `You said: ${input.str}` };
  }
}
