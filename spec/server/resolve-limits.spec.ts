import { resolveLimits } from '../../lib/server/resolve-limits';

it('fills in the defaults around what is given', () => {
  expect(resolveLimits({ timeoutMs: 5, queue: 0, maxCalls: undefined })).toEqual({
    problems: [],
    limits: {
      timeoutMs: 5,
      memoryMb: 512,
      maxCalls: 1000,
      outputChars: 24_000,
      codeBytes: 1_048_576,
      valueBytes: 33_554_432,
      valueDepth: 64,
      sandboxes: 16,
      queue: 0,
    },
  });
});

it.each([0, -1, 1.5, NaN, Infinity, 2 ** 31, '1000', null])('refuses a time limit of %p', (timeoutMs) => {
  expect(resolveLimits({ timeoutMs } as any).problems).toEqual([
    { place: 'limits.timeoutMs', message: expect.stringContaining('whole number from 1 to') },
  ]);
});

it('refuses a misspelt limit', () => {
  expect(resolveLimits({ timeout: 5 } as any).problems).toEqual([
    { place: 'limits.timeout', message: expect.stringContaining('timeoutMs') },
  ]);
});

it('suggests the limit that was meant', () => {
  expect(resolveLimits({ timeoutms: 5 } as any).problems).toEqual([
    { place: 'limits.timeoutms', message: 'is not an option of LuaServer. Did you mean timeoutMs?' },
  ]);
});
