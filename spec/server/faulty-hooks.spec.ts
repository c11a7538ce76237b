import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Probe } from '../support/probe';
import { ROOT } from '../support/processes';
import { useServers } from '../support/servers';

const serve = useServers();

it('outlives every throw and rejection in the code that an author gives it', () => {
  const { status, stdout } = spawnSync(process.execPath, [require.resolve('./faulty-hooks')], { cwd: ROOT });
  expect([status, stdout.toString()]).toEqual([0, 'survived 150 of 150\n']);
});

it('still lets a handler remove its listener from the signal', async () => {
  const heard: string[] = [];
  const [kept, removed] = ['kept', 'removed'].map((name) => () => heard.push(name));
  const stopper = new AbortController();
  const probe = new Probe(({ signal }) => {
    for (const listener of [kept, kept, removed]) signal.addEventListener('abort', listener);
    signal.removeEventListener('abort', removed);
    stopper.abort();
  });
  await serve({ services: [probe] }).evaluate('look()', { signal: stopper.signal });
  expect(heard).toEqual(['kept']);
});

describe('an onStart that uses the server', () => {
  it.each([0, 5])('fails the start with the reason, if it waits for the answer after %i ms', async (ms) => {
    class Eager extends Probe {
      override async onStart() {
        if (ms > 0) await sleep(ms);
        await server.evaluate('return 1');
      }
    }
    const server = serve({ services: [new Eager()] });
    await expect(server.evaluate('return 1')).rejects.toThrow(
      'Eager.onStart is waiting for a script or tool',
    );
  });

  it('gets the answer after the start, if it does not wait', async () => {
    let later;
    class Eager extends Probe {
      override onStart() {
        later = server.evaluate('look(2)');
      }
    }
    const server = serve({ services: [new Eager()] });
    expect([(await server.evaluate('return 1')).value, (await later).value]).toEqual([1, 2]);
  });
});
