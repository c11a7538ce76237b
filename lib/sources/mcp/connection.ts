import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { CallContext } from '../../service/call-context';
import { isSchemaObject, listAt, type SchemaObject } from '../schema/document/keywords';
import type { Channel } from './channels/channel';
import { LONGEST_MS } from '../remote/options';
import type { WrittenArguments } from './channels/messages';

const { version } = require('../../../package.json') as { version: string };

/** The SDK would give up after a minute. The evaluation's own limit decides instead. */
const UNHURRIED: RequestOptions = { timeout: LONGEST_MS };

/** An entry of a tool list. Only its name is relied on, so that one odd tool cannot spoil the others. */
export type Tool = SchemaObject & { readonly name: string };

/** An MCP client for the life of one channel. */
export class Connection {
  private readonly client = new Client({ name: 'yith', version });
  private callsInFlight = 0;
  private isRetired = false;

  constructor(
    readonly channel: Channel,
    private readonly onClosed: () => void,
  ) {
    this.client.onclose = () => this.retire();
  }

  get isUsable(): boolean {
    return !this.isRetired && this.channel.ending === undefined;
  }

  open(): Promise<void> {
    return this.client.connect(this.channel.transport, UNHURRIED);
  }

  /** The SDK's `listTools` would refuse the whole list for one schema that it cannot compile. */
  async listTools(): Promise<Tool[]> {
    const tools: Tool[] = [];
    const cursors = new Set<string>();
    for (let params = {}; ;) {
      const page = await this.client.request({ method: 'tools/list', params }, ResultSchema, UNHURRIED);
      for (const tool of listAt(page, 'tools')) if (isTool(tool)) tools.push(tool);
      const cursor = page.nextCursor;
      if (typeof cursor !== 'string' || cursor === '') return tools;
      if (cursors.has(cursor)) throw new Error('its list of tools never ends, as a cursor repeats');
      cursors.add(cursor);
      params = { cursor };
    }
  }

  async call(name: string, args: WrittenArguments, context: CallContext): Promise<SchemaObject> {
    context.signal.throwIfAborted();
    // The SDK never lets go of a signal, and would cancel requests that ended long before.
    const stopper = new AbortController();
    const stop = (): void => stopper.abort('the script that made the call has ended');
    context.signal.addEventListener('abort', stop);
    this.callsInFlight += 1;
    try {
      return await this.client.request(
        { method: 'tools/call', params: { name, arguments: args } },
        ResultSchema,
        {
          ...UNHURRIED,
          signal: stopper.signal,
          onprogress: ({ progress, total, message }) => context.progress(progress, total, message),
        },
      );
    } finally {
      context.signal.removeEventListener('abort', stop);
      this.callsInFlight -= 1;
      if (this.isRetired) this.retire();
    }
  }

  /** Takes no more calls, and closes once those in flight have each met their own fate. */
  retire(): void {
    this.isRetired = true;
    if (this.callsInFlight === 0) void this.close();
  }

  async close(): Promise<void> {
    this.isRetired = true;
    await this.channel.close();
    this.onClosed();
  }
}

function isTool(entry: unknown): entry is Tool {
  return isSchemaObject(entry) && typeof entry.name === 'string' && entry.name !== '';
}
