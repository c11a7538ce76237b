import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { callText, connect } from '../../support/processes';

export const SERVER = 'samples/arxiv/server.ts';

/** The sample as a real process, on a stand-in, with a folder that is gone before each test. */
export function useSample(arxiv: { url: string }, settings: Record<string, string> = {}) {
  const home = mkdtempSync(join(tmpdir(), 'yith-arxiv-'));
  const folder = join(home, 'my papers');
  const client = new Client({ name: 'spec', version: '1.0.0' }, { capabilities: { elicitation: {} } });
  const person = { approves: true };
  client.setRequestHandler(ElicitRequestSchema, () =>
    person.approves ? { action: 'accept', content: {} } : { action: 'decline' },
  );
  const env = () => ({
    ARXIV_BASE_URL: arxiv.url,
    ARXIV_FOLDER: folder,
    ARXIV_INTERVAL_MS: '1',
    ...settings,
  });
  beforeAll(() => connect(SERVER, { client, env: env() }));
  beforeEach(() => {
    person.approves = true;
    rmSync(folder, { recursive: true, force: true });
  });
  afterAll(async () => {
    await client.close();
    rmSync(home, { recursive: true });
  });

  const evaluate = (code: string) => callText(client, 'evaluate', { code });
  return {
    home,
    folder,
    client,
    person,
    env,
    evaluate,
    files: () => (existsSync(folder) ? readdirSync(folder).sort() : []),
    async value(expression: string) {
      const { text, isError } = await evaluate(`print(json.encode(${expression}))`);
      if (isError) throw new Error(text);
      return JSON.parse(text);
    },
    async failure(code: string) {
      const { text, isError } = await evaluate(code);
      if (!isError) throw new Error(`Did not fail: ${text}`);
      return text;
    },
  };
}
