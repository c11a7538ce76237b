import { Type } from 'class-transformer';
import { IsArray, IsInt, IsString, Min, ValidateNested } from 'class-validator';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Doc,
  Int,
  Json,
  LuaError,
  LuaFunction,
  LuaServer,
  type LuaServerOptions,
  LuaService,
  Nothing,
  Param,
} from 'yith';

class Addends {
  @IsInt() a!: number;
  @IsInt() b!: number;
}

class Sum {
  @IsInt() sum!: number;
}

class OrderLine {
  @IsString() sku!: string;
  @IsInt() @Min(1) quantity!: number;
}

class NewOrder {
  @IsString() customer!: string;
  @IsArray() @ValidateNested({ each: true }) @Type(() => OrderLine) lines!: OrderLine[];
}

class Receipt {
  @IsInt() id!: number;
  @IsInt() line_count!: number;
}

/** The functions that the scripts in spec/cases call. */
export class Shop extends LuaService {
  readonly orders: NewOrder[] = [];

  @LuaFunction({ returns: () => Sum, effect: 'read' })
  @Doc('Add two integers.')
  add(@Param('numbers') { a, b }: Addends): Sum {
    return { sum: a + b };
  }

  @LuaFunction({ returns: () => Json, effect: 'read' })
  @Doc('Return the argument.')
  echo(@Param('value', 'Anything.', { type: () => Json }) value: Json): Json {
    return value;
  }

  @LuaFunction({ returns: () => [String], effect: 'read' })
  @Doc('Return the keys that the handler received.')
  keysOf(@Param('value', 'A table.', { type: () => Json }) value: Json): string[] {
    return Object.keys(value as object);
  }

  @LuaFunction({ returns: () => Json, effect: 'read' })
  @Doc('Return a value after a delay.')
  async slow(
    @Param('ms', 'The delay.', { type: () => Int }) ms: number,
    @Param('value', 'Anything.', { type: () => Json }) value: Json,
  ): Promise<Json> {
    return sleep(ms, value, { signal: this.context.signal });
  }

  @LuaFunction({ returns: () => Nothing, effect: 'read' })
  @Doc('Never return.')
  hang(): Promise<void> {
    return new Promise(() => {});
  }

  @LuaFunction({ returns: () => Nothing, effect: 'read' })
  @Doc('Always fail.')
  async fail(): Promise<void> {
    throw new LuaError('out of stock');
  }

  @LuaFunction({ returns: () => Receipt })
  @Doc('Place an order.')
  createOrder(@Param('order') order: NewOrder): Receipt {
    return { id: this.orders.push(order), line_count: order.lines.length };
  }
}

/** A server with the shop's functions, unless `services` says otherwise. The caller closes it. */
export function shopServer(options: Partial<LuaServerOptions> = {}) {
  return new LuaServer({ name: 'shop', version: '1.0.0', services: [new Shop()], ...options });
}
