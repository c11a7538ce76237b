import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { CallContext } from '../../service/call-context';
import type { Effect } from '../../service/effect';
import { LuaError, UncertainError } from '../../service/lua-error';
import { inSlices } from '../../slices/work';
import { writeJson } from '../../slices/write-json';
import { START_MS } from '../remote/options';
import type { SchemaObject } from '../schema/document/keywords';
import { NotDelivered } from './channels/channel';
import { Connection, type Tool } from './connection';
import { HttpChannel } from './channels/http-channel';
import { OUR_OWN, WrittenArguments } from './channels/messages';
import { hasUrl, type McpServiceOptions } from './options';
import { ProcessChannel } from './channels/process-channel';
import { cameFirst, isRefusal, pagesToVisit } from './protocol-errors';
import { ServerSecrets } from './secrets';

const REASON_CHARS = 2000;
/** Secrets are hidden before a reason is cut to its length, in this much of it. */
const SEARCHED_CHARS = 100_000;
const LOG_LINES = 20;

/** Another MCP server, through as many connections as it takes. */
export class Upstream {
  private readonly secrets: ServerSecrets;
  private readonly connections = new Set<Connection>();
  private current: { connection: Connection; opened: Promise<void> } | undefined;
  /** Until then the server's log is kept for the error; afterwards it goes to stderr. */
  private hasStarted = false;

  constructor(private readonly options: McpServiceOptions) {
    this.secrets = new ServerSecrets(options);
  }

  /** Connects and lists the tools. The message of a failure reads as a sentence after the service's name. */
  async start(): Promise<Tool[]> {
    const { connection, opened } = this.connect();
    try {
      const tools = await this.inTime(opened.then(() => connection.listTools()));
      this.hasStarted = true;
      return tools;
    } catch (error) {
      const reason = this.reasonFor(error, connection);
      await connection.close();
      const log = this.secrets.hide(connection.channel.log ?? '').trim();
      const lines = log === '' ? [] : ['It wrote:', ...log.split('\n').slice(-LOG_LINES)];
      const failure = `could not ${hasUrl(this.options) ? 'reach' : 'start'} ${this.secrets.label}: ${reason}.`;
      // eslint-disable-next-line preserve-caught-error -- the cause can hold credentials
      throw new Error([failure, ...lines].join('\n    '));
    }
  }

  /** Throws a plain `LuaError` only if the tool certainly did not run. A call that may have run is never repeated. */
  async call(name: string, given: object, context: CallContext, effect: Effect): Promise<SchemaObject> {
    const checkWanted = (): void => context.signal.throwIfAborted();
    const args = new WrittenArguments(await inSlices(writeJson(given), { checkWanted }));
    for (let isFirstTry = true; ; isFirstTry = false) {
      const { connection, opened } = this.connect();
      await opened.catch((error: unknown) => {
        throw new LuaError(
          `its MCP server is unavailable, so the call was not sent: ${this.reasonFor(error, connection)}`,
        );
      });
      try {
        return await connection.call(name, args, context);
      } catch (error) {
        checkWanted();
        const isStale = error instanceof NotDelivered && error.isStale;
        if (isStale) connection.retire();
        if (!isStale || !isFirstTry) throw this.failureOf(error, connection, effect);
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.connections, (connection) => connection.close()));
  }

  /** Calls that find the server gone all wait for the same new connection. */
  private connect(): { connection: Connection; opened: Promise<void> } {
    if (this.current?.connection.isUsable) return this.current;
    const { options } = this;
    const onLog = (text: string): unknown => this.hasStarted && process.stderr.write(text);
    const channel = hasUrl(options) ? new HttpChannel(options) : new ProcessChannel(options, onLog);
    const connection: Connection = new Connection(channel, () => this.connections.delete(connection));
    this.connections.add(connection);
    const opened = this.inTime(connection.open());
    opened.catch(() => connection.retire());
    return (this.current = { connection, opened });
  }

  private inTime<T>(work: Promise<T>): Promise<T> {
    const { startTimeoutMs = START_MS } = this.options;
    return new Promise((resolve, reject) => {
      const giveUp = (): void =>
        reject(new Error(`it did not answer within ${startTimeoutMs} ms (startTimeoutMs)`));
      const timer = setTimeout(giveUp, startTimeoutMs);
      void work.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  private failureOf(error: unknown, connection: Connection, effect: Effect): Error {
    const reason = this.reasonFor(error, connection);
    if (error instanceof NotDelivered) return new LuaError(`its MCP server did not take the call: ${reason}`);
    if (error instanceof McpError && isRefusal(error)) {
      if (!cameFirst(error, reason)) return new UncertainError(reason);
      return new LuaError(reason + this.secrets.hide(pagesToVisit(error).slice(0, SEARCHED_CHARS)));
    }
    // An McpError keeps the connection, even with the code for a closed one: servers also use that code themselves.
    if (!(error instanceof McpError)) connection.retire();
    const isReported = error instanceof McpError && error.data !== OUR_OWN && connection.isUsable;
    // Whoever must find out whether a write was made needs the server's words, even under maskErrors.
    return new (isReported && effect !== 'read' ? UncertainError : Error)(
      `its MCP server failed during the call, which may or may not have taken effect: ${reason}`,
    );
  }

  private reasonFor(error: unknown, { channel }: Connection): string {
    const isClosure = error instanceof McpError && error.code === ErrorCode.ConnectionClosed;
    const message = (isClosure ? channel.ending : undefined) ?? (error as Error).message;
    const reason = this.secrets.hide(message.slice(0, SEARCHED_CHARS).replace(/^(MCP error -?\d+: )+/, ''));
    return reason.replace(/\s+/g, ' ').slice(0, REASON_CHARS).trim().replace(/\.$/, '');
  }
}
