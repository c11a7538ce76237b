import answers from '../cases/answers.json';
import { useLua } from './lua';

const { server } = useLua();

describe('a script prints what real Lua prints', () => {
  it.each(answers)('$name', async ({ code, output }) => {
    expect(await server.evaluate(code)).toMatchObject({ ok: true, output });
  });
});
