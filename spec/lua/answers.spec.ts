import answers from '../cases/answers.json';
import integers from '../cases/integers.json';
import { useLua } from './lua';

const { server } = useLua();

describe('a script prints what real Lua prints', () => {
  it.each([...answers, ...integers])('$name', async ({ code, output }) => {
    expect(await server.evaluate(code)).toMatchObject({ ok: true, output });
  });
});
