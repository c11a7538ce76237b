import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lua } from '../../../lib/guest/fengari';
import { applyEdit, replace } from '../../../lib/guest/fengari/adaptations/adaptation';
import { adapt } from '../../../lib/guest/fengari/loader';

describe('adapting fengari', () => {
  it('refuses a module whose text has changed', () => {
    const original = readFileSync(require.resolve('fengari/src/lvm.js'));
    expect(adapt('lvm', original).source).not.toBe(original.toString());
    expect(() => adapt('lvm', Buffer.concat([original, Buffer.from(' ')]))).toThrow(
      /lvm\.js.*fengari@0\.1\.5/,
    );
  });

  it.each(['b', 'a a'])('refuses an edit that does not fit %j', (source) => {
    expect(() => applyEdit(source, replace('lvm', 'a', 'c'), 'a reason')).toThrow(
      /a reason.*expected a 1 times/,
    );
  });

  it('leaves the fengari that others import as it is', () => {
    const stock = require('fengari/src/lua.js');
    const L = stock.lua_newstate();
    expect(stock.lua_pushinteger).not.toBe(lua.lua_pushinteger);
    expect(() => stock.lua_pushinteger(L, 2 ** 40)).toThrow('invalid argument');
  });

  it('has a spec for each adaptation', () => {
    const index = readFileSync(join(__dirname, '../../../lib/guest/fengari/adaptations/index.ts'), 'utf8');
    const names = [...index.matchAll(/^import {.*'\.\/(.+)'/gm)].map(([, name]) => name);
    expect(names.length).toBeGreaterThan(0);
    expect(names.filter((name) => !existsSync(join(__dirname, `${name}.spec.ts`)))).toEqual([]);
  });
});
