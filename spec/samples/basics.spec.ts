import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { callText, connect } from '../support/processes';

let client: Client;
beforeAll(async () => (client = await connect('samples/basics/server.ts')));
afterAll(() => client.close());
const evaluate = (code: string) => callText(client, 'evaluate', { code });

it.each(['do_something', 'do_something_in_lua', 'do_something_raw'])(
  '%s prints and answers, and is documented',
  async (name) => {
    expect(await evaluate(`return ${name}({ str = "héllo" })`)).toEqual({
      isError: false,
      text: 'héllo\n{"str":"You said: héllo"}',
    });
    expect((await callText(client, 'search', { query: name })).text).toMatch(
      new RegExp(`^${name}\\(\\{ str: string \\}\\)`),
    );
    expect((await callText(client, 'list')).text).toContain(`${name}({ str: string })`);
    expect((await callText(client, 'docs', { name })).text).toMatch(
      new RegExp(`^---Print a text.*function ${name}\\(input\\) end`, 's'),
    );
  },
);

it.each([
  ['BAD_INPUT', 'BAD_INPUT\nThat input is bad.\nError: line 1: do_something: That input is bad.'],
  ['OTHER_BAD_INPUT', 'OTHER_BAD_INPUT\nError: line 1: do_something: That input is bad too.'],
])('fails on %s, even under pcall', async (str, text) => {
  expect(await evaluate(`local ok = pcall(do_something, { str = "${str}" })`)).toEqual({
    isError: true,
    text,
  });
});
