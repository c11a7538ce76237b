import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { CHANNEL_FD, encodeFrame, FrameReader } from './frames';
import { maxFrameBytes, parseGuestMessage } from './guest-message';
import { launch, type LaunchPlan } from './launch';
import { PAYLOAD_SEPARATOR, type GuestMessage, type ServerMessage } from './protocol';
import type { Outcome } from './run';

const KEPT_STDERR_CHARS = 4000;
const OUT_OF_MEMORY = /out of memory|Fatal JavaScript invalid (size|array length)/i;

export interface ProcessListener {
  /** Throwing says that the message breaks the protocol, and ends the process. */
  message(message: GuestMessage): void;
  /** Comes once, after the last message. `unread` says that the guest died before reading all it was sent. */
  ended(cause: Outcome, unread: boolean): void;
}

/** One child process and the pipe to it. It keeps the server alive only while it is held. */
export class SandboxProcess {
  private readonly child: ChildProcess;
  private readonly channel: Socket | undefined;
  private readonly inbox: GuestMessage[] = [];
  private nextTurn: NodeJS.Immediate | undefined;
  private stderr = '';
  private fault: string | undefined;
  private unread = false;

  constructor(
    plan: LaunchPlan,
    private readonly listener: ProcessListener,
  ) {
    const { limits } = plan.settings;
    this.child = launch(plan);
    this.child.unref();
    this.child.on('error', (error) => (this.fault ??= `could not start (${error.message})`));
    this.child.on('close', (code, signal) => {
      while (this.inbox.length > 0) this.deliver();
      listener.ended(this.cause(code, signal), this.unread);
    });

    // A child that found no free descriptors has no streams.
    this.channel = this.child.stdio?.[CHANNEL_FD] as Socket | undefined;
    if (!this.channel) return;
    const frames = new FrameReader(maxFrameBytes(limits), (body) => {
      this.inbox.push(parseGuestMessage(body, limits));
    });
    this.channel.unref();
    this.channel.on('data', (chunk: Buffer) => {
      try {
        frames.push(chunk);
      } catch (error) {
        this.brokeProtocol(error);
      }
      if (!this.nextTurn) this.deliver();
    });
    this.channel.on('error', ({ code }: NodeJS.ErrnoException) => {
      this.unread ||= code === 'EPIPE' || code === 'ECONNRESET';
    });

    const stderr = this.child.stderr as Socket;
    stderr.unref();
    stderr.setEncoding('utf8');
    stderr.on('data', (text: string) => (this.stderr = (this.stderr + text).slice(-KEPT_STDERR_CHARS)));
    stderr.on('error', () => stderr.destroy());
    // The pipes close a moment after the process exits, and whoever held it is waiting for that.
    this.child.on('exit', () => [this.channel, stderr].forEach((pipe) => pipe?.ref()));
  }

  send(message: ServerMessage, payload?: string): void {
    const header = JSON.stringify(message);
    this.channel?.write(encodeFrame(payload === undefined ? header : header + PAYLOAD_SEPARATOR + payload));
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

  /** Passes on one call in each turn of the event loop, so that a burst of them cannot stall the server. */
  private deliver(): void {
    clearImmediate(this.nextTurn);
    this.nextTurn = undefined;
    try {
      for (let message = this.inbox.shift(); message; message = this.inbox.shift()) {
        this.listener.message(message);
        if (message.type === 'call') break;
      }
    } catch (error) {
      this.inbox.length = 0;
      this.brokeProtocol(error);
    }
    if (this.inbox.length > 0) this.nextTurn = setImmediate(() => this.deliver());
  }

  private brokeProtocol(error: unknown): void {
    this.abandon(`broke the protocol (${(error as Error).message})`);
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
