import { Doc, LuaFunction, LuaService, Param } from 'yith';
import { testApi } from '../support/test-api';

const api = testApi();

class Order {
  @Doc('Who.') customer!: string;
  @Doc('How many.') limit: number = 50;
}

describe('a call of the wrong form', () => {
  class Shop extends LuaService {
    override readonly namespace = 'shop';
    @LuaFunction() @Doc('x') find(@Param('query') _query: Order): void {}
    @LuaFunction() @Doc('x') cancel(@Param('id') _id: number, @Param('reason') _reason: string): void {}
    @LuaFunction() @Doc('x') ping(): void {}
  }
  api.add(new Shop());

  test.each([
    ['shop.find("A", 5)', 'not positional arguments: write shop.find({ customer = ..., limit = ... })'],
    ['shop.find()', 'query.customer is missing'],
    ['shop.cancel({ id = 1, reason = "x" })', 'not a table: write shop.cancel(id, reason)'],
    ['shop:find({ customer = "A" })', 'write shop.find(...) with a dot'],
    ['shop:ping()', 'with a dot'],
    ['shop.ping(1)', 'takes no arguments, got 1'],
    ['shop.cancel(1, ("x"):gsub("x", "y"))', 'put that call in parentheses'],
    ['shop.cancel(nil, "x")', 'id is missing'],
  ])('%s is told how to call', async (code, advice) =>
    expect((await api.evaluate(code)).text).toContain(advice),
  );

  test('is not one with nil at its end, or an empty table for no arguments', async () => {
    expect(
      (await api.evaluate('shop.ping(nil) shop.ping({}) shop.cancel(1, "x", nil)')).error,
    ).toBeUndefined();
  });
});
