import { inSlices, waitFor, type Work } from '../../lib/slices/work';

function* pausing(times: number, name = ''): Work<string> {
  for (let time = 0; time < times; time++) yield;
  return name;
}

it('gives no promise for work that does not pause', () => {
  expect(inSlices(pausing(0, 'done'))).toBe('done');
});

it('finishes long work in order, and short work without waiting for it', async () => {
  const ended: string[] = [];
  const works = [pausing(100, 'first'), pausing(100, 'second'), pausing(2, 'short')];
  await Promise.all(works.map(async (work) => ended.push(await inSlices(work))));
  expect(ended).toEqual(['short', 'first', 'second']);
});

it('hands work the value or the rejection of what it waits for', async () => {
  function* work(): Work<unknown> {
    const value = yield* waitFor(Promise.resolve(1));
    try {
      yield* waitFor(Promise.reject('no'));
    } catch (error) {
      return [value, error];
    }
  }
  expect(await inSlices(work())).toEqual([1, 'no']);
});

it('drops work that is no longer wanted', async () => {
  let looks = 0;
  const checkWanted = () => {
    if (++looks === 3) throw new Error('unwanted');
  };
  await expect(inSlices(pausing(Infinity), { checkWanted })).rejects.toThrow('unwanted');
});
