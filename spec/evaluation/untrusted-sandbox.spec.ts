import { Runtime } from '../../lib/server/runtime';
import { BuiltinService } from '../../lib/tools/builtin-service';
import { Shop } from '../support/shop';

it('refuses a call that the sandbox should not have been able to make', async () => {
  const shop = new Shop();
  const runtime: Runtime = new Runtime(
    { name: 'shop', version: '1', services: [shop], readOnly: true },
    new BuiltinService(() => runtime),
  );
  // The sandbox is told of a function that this caller may not use, as if it had been subverted.
  (runtime.catalogFor(undefined).apiNames as string[]).push('create_order');
  const { error } = await runtime.evaluate('pcall(create_order, { customer = "A", lines = {} })');
  await runtime.close();
  expect(error?.kind).toBe('denied');
  expect(shop.orders).toEqual([]);
});
