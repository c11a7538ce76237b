import { setMaxListeners } from 'node:events';
import { untilAborted } from '../evaluation/promises';
import type { Runtime } from '../server/runtime';
import { LineTransport } from './line-transport';
import { messageBytes } from './message-size';
import { type Connection, protocolServer } from './protocol-server';
import { withCancellableIds } from './request-ids';

/** After the input ends, requests already received get this long to finish, as when a file is piped in. */
const DRAIN_MS = 1500;

/** Serves one client on stdin and `write` until the input ends or `stop` fires. */
export async function serveStdio(
  runtime: Runtime,
  connection: Pick<Connection, 'auth' | 'ask'>,
  write: (line: string) => void,
  stop: AbortSignal,
): Promise<void> {
  const transport = new LineTransport(process.stdin, write, messageBytes(runtime));
  const finished = new Promise<unknown>((resolve) => {
    transport.ondrained = () => resolve(undefined);
    process.stdin.once('error', resolve).once('end', () => setTimeout(resolve, DRAIN_MS));
  });
  const inputEnded = new AbortController();
  setMaxListeners(0, inputEnded.signal);
  process.stdin.once('end', () => inputEnded.abort());
  let revision: unknown;
  const server = protocolServer(runtime, {
    ...connection,
    goneOf: () => inputEnded.signal,
    revisionOf: () => revision,
  });
  // A sandbox that started earlier would compete with the first reply, and a model takes a while to write.
  server.oninitialized = () => runtime.warm();
  const channel = withCancellableIds(transport);
  // The SDK does not tell which revision a client asked for, but it calls a listener that is already there.
  channel.onmessage = (message) => {
    if ('method' in message && message.method === 'initialize') revision = message.params?.protocolVersion;
  };
  await server.connect(channel);
  await untilAborted(finished, stop);
  // Closing the runtime first lets a script that is cut short still report its writes.
  await runtime.close();
  await new Promise(setImmediate);
  await transport.close();
}
