import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import type { JsonPieces } from '../../slices/json-text';
import { CHANNEL_FD, encodeFrame } from '../frames';
import { launch, type LaunchPlan } from '../launch';
import { PAYLOAD_SEPARATOR, type ServerMessage } from '../protocol';
import type { Outcome } from '../run';
import { Inbox, type InboxListener } from './inbox';

const KEPT_STDERR_CHARS = 4000;
const OUT_OF_MEMORY = /out of memory|Fatal JavaScript invalid (size|array length)/i;

export interface ProcessListener extends InboxListener {
  /** Comes once, after the last message. `unread` says that the guest died before reading all it was sent. */
  ended(cause: Outcome, unread: boolean): void;
}

/** One child process and the pipe to it. It keeps the server alive only while it is held. */
export class SandboxProcess {
  private readonly child: ChildProcess;
  private readonly channel: Socket | undefined;
  private readonly inbox: Inbox | undefined;
  private stderr = '';
  private fault: string | undefined;
  private unread = false;

  constructor(plan: LaunchPlan, listener: ProcessListener) {
    this.child = launch(plan);
    this.child.unref();
    this.child.on('error', (error) => (this.fault ??= `could not start (${error.message})`));
    this.child.on('close', (code, signal) => {
      const end = (): void => listener.ended(this.cause(code, signal), this.unread);
      if (this.inbox) this.inbox.close(end);
      else end();
    });

    // A child that found no free descriptors has no streams.
    this.channel = this.child.stdio?.[CHANNEL_FD] as Socket | undefined;
    if (!this.channel) return;
    this.channel.unref();
    this.inbox = new Inbox(this.channel, plan.settings.limits, listener, (error) =>
      this.abandon(`broke the protocol (${(error as Error).message})`),
    );
    this.channel.on('error', ({ code }: NodeJS.ErrnoException) => {
      this.unread ||= code === 'EPIPE' || code === 'ECONNRESET';
    });

    const stderr = this.child.stderr as Socket;
    stderr.unref();
    stderr.setEncoding('utf8');
    stderr.on('data', (text: string) => (this.stderr = (this.stderr + text).slice(-KEPT_STDERR_CHARS)));
    stderr.on('error', () => stderr.destroy());
    // The pipes close a moment after the process exits, and whoever held it is waiting for that.
    this.child.on('exit', () => {
      for (const pipe of [this.channel, stderr]) pipe?.ref();
      this.inbox?.guestHasGone();
    });
  }

  send(message: ServerMessage, payload?: JsonPieces): void {
    const { channel } = this;
    const header = JSON.stringify(message) + (payload === undefined ? '' : PAYLOAD_SEPARATOR);
    const [first = '', ...rest] = payload ?? [];
    if (typeof first === 'string') return void channel?.write(encodeFrame(header + first));
    const pieces = [first, ...rest];
    const bytes = pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
    channel?.write(encodeFrame(header, 'utf8', bytes));
    for (const piece of pieces) channel?.write(piece);
  }

  get isWaitingForRoom(): boolean {
    return this.inbox?.isWaitingForRoom ?? false;
  }

  /** The bytes that were sent and that the server still holds, because the guest has not read them. */
  get backlog(): number {
    return this.channel?.writableLength ?? 0;
  }

  hold(held: boolean): void {
    if (held) this.child.ref();
    else this.child.unref();
  }

  /** What the guest has already sent is still heard. */
  kill(): void {
    // Without a pid the process never started, and the signal would go to the server's own group.
    if (this.child.pid !== undefined) this.child.kill('SIGKILL');
  }

  /** Kills the process and hears no more of it. `fault` completes "The sandbox ...". */
  abandon(fault: string): void {
    this.fault ??= fault;
    this.channel?.destroy();
    this.kill();
  }

  private cause(code: number | null, signal: NodeJS.Signals | null): Outcome {
    if (this.fault) return { kind: 'crashed', message: `The sandbox ${this.fault}.` };
    if (OUT_OF_MEMORY.test(this.stderr)) return { kind: 'memory' };
    if (signal) return { kind: 'crashed', message: `The sandbox was killed by ${signal}.` };
    const reason = /^\w*Error\b.*/m.exec(this.stderr)?.[0];
    return {
      kind: 'crashed',
      message: `The sandbox exited with status ${code}${reason ? ` (${reason})` : ''}.`,
    };
  }
}
