import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  McpError,
  type RequestId,
  ResultSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { CallContext } from '../../service/call-context';
import { type RemoteCall, remoteCallOf } from '../../service/remote-call';
import { isSchemaObject, listAt, type SchemaObject } from '../schema/document/keywords';
import type { Channel } from './channels/channel';
import { LONGEST_MS } from '../remote/options';
import type { WrittenArguments } from './channels/messages';
import { isPassedOn, isRefusal, pagesToVisit } from './protocol-errors';

const { version } = require('../../../package.json') as { version: string };

/** The SDK would give up after a minute. The evaluation's own limit decides instead. */
const UNHURRIED: RequestOptions = { timeout: LONGEST_MS };

/** An entry of a tool list. Only its name is relied on, so that one odd tool cannot spoil the others. */
export type Tool = SchemaObject & { readonly name: string };

interface CallInFlight {
  readonly remote: RemoteCall;
  id?: RequestId;
  /** The server has done something that it may have done for the running tool. */
  mayHaveStarted?: true;
}

/** An MCP client for the life of one channel. */
export class Connection {
  private readonly client = new Client({ name: 'yith', version });
  /** By their arguments, which is how their messages are recognized. */
  private readonly callsInFlight = new Map<unknown, CallInFlight>();
  private isRetired = false;

  constructor(
    readonly channel: Channel,
    private readonly onClosed: () => void,
  ) {
    this.client.onclose = () => this.retire();
    // The SDK tells nobody a request's id, and drops progress that comes just before the reply.
    const { transport } = channel;
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      if ('method' in message && 'id' in message) {
        const call = this.callsInFlight.get(message.params?.arguments);
        if (call) call.id = message.id;
      }
      return send(message, options);
    };
    transport.onmessage = (message) => this.noteActivity(message);
    channel.roomFor = (id, bytes) =>
      [...this.callsInFlight.values()].find((call) => call.id === id)?.remote.roomFor(bytes);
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
    const call: CallInFlight = { remote: remoteCallOf(context) };
    this.callsInFlight.set(args, call);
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
    } catch (error) {
      if (error instanceof McpError && isRefusal(error) && (call.mayHaveStarted || isPassedOn(error, name)))
        throw new McpError(ErrorCode.InternalError, error.message + pagesToVisit(error));
      throw error;
    } finally {
      context.signal.removeEventListener('abort', stop);
      this.callsInFlight.delete(args);
      if (this.isRetired) this.retire();
    }
  }

  /** Takes no more calls, and closes once those in flight have each met their own fate. */
  retire(): void {
    this.isRetired = true;
    if (this.callsInFlight.size === 0) void this.close();
  }

  async close(): Promise<void> {
    this.isRetired = true;
    await this.channel.close();
    this.onClosed();
  }

  /** Progress names its call. A request does not, so it counts for all that are in flight. */
  private noteActivity(message: JSONRPCMessage): void {
    if (!('method' in message)) return;
    const token = message.method === 'notifications/progress' ? message.params?.progressToken : undefined;
    for (const call of this.callsInFlight.values())
      if ('id' in message || (token === call.id && token !== undefined)) call.mayHaveStarted = true;
  }
}

function isTool(entry: unknown): entry is Tool {
  return isSchemaObject(entry) && typeof entry.name === 'string' && entry.name !== '';
}
