import { getDefaultEnvironment } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import type * as ChildProcesses from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { type Channel, NotDelivered } from './channel';
import { quoteLongIntegers } from './exact-json';
import { LineSplitter } from './line-splitter';
import type { McpCommandOptions } from './options';
import { signalGroup, watchGroup } from './process-group';

const spawn = require('cross-spawn') as typeof ChildProcesses.spawn;

const LOG_CHARS = 8000;
/** How long a server gets to end after its input has, and again after SIGTERM. */
const GRACE_MS = 1000;
/** How long the output of a server that has exited is waited for, when something else holds its pipes. */
const LAST_OUTPUT_MS = 500;

/**
 * A server on stdio. Unlike the SDK's transport, it ends what the command itself started (as `npx` does),
 * knows why the process ended, takes messages past 10 MiB, and does not keep an idle process alive.
 */
export class ProcessChannel implements Channel, Transport {
  readonly transport = this;
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  ending: string | undefined;
  log = '';
  private child: ChildProcesses.ChildProcessWithoutNullStreams | undefined;
  private gone: Promise<void> = Promise.resolve();
  private closing: Promise<void> | undefined;
  private readonly lines = new LineSplitter();

  constructor(
    private readonly options: McpCommandOptions,
    private readonly onLog: (text: string) => void,
  ) {}

  async start(): Promise<void> {
    const { command, args = [], env, cwd } = this.options;
    if (cwd !== undefined && !existsSync(cwd)) throw new Error(`its cwd, ${cwd}, does not exist`);
    const given = Object.entries(env ?? {}).filter(([, value]) => value !== undefined);
    const child = spawn(command, args, {
      cwd,
      env: { ...getDefaultEnvironment(), ...Object.fromEntries(given) },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.child = child;
    this.gone = this.whenGone(child).then(() => this.onclose?.());
    watchGroup(child);
    child.stdin.on('error', () => undefined);
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.receive(text));
    child.stdout.once('end', () => void this.close());
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.note(text));
    // The timer of each request keeps this process alive for as long as a reply is awaited.
    // On Bun, not every pipe has the method.
    for (const handle of [child, child.stdin, child.stdout, child.stderr])
      (handle as Partial<Socket>).unref?.();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.ending !== undefined || this.closing)
      throw new NotDelivered(this.ending ?? 'it has ended', true);
    this.child?.stdin.write(`${JSON.stringify(message)}\n`);
  }

  close(): Promise<void> {
    return (this.closing ??= this.stop());
  }

  private async stop(): Promise<void> {
    const { child } = this;
    if (child === undefined) return;
    child.ref();
    child.stdin.end();
    const timers = (['SIGTERM', 'SIGKILL'] as const).map((signal, index) =>
      setTimeout(() => signalGroup(child, signal), GRACE_MS * (index + 1)),
    );
    await this.gone;
    timers.forEach(clearTimeout);
  }

  private whenGone(child: ChildProcesses.ChildProcessWithoutNullStreams): Promise<void> {
    return new Promise((resolve) => {
      child.on('error', (error: NodeJS.ErrnoException) => {
        this.ending ??= error.code === 'ENOENT' ? this.whyNotFound() : error.message;
        resolve();
      });
      child.once('exit', (status, signal) => {
        this.ending ??= signal === null ? `it exited with status ${status}` : `it was ended by ${signal}`;
        const pipes = [child.stdout, child.stderr];
        const timer = setTimeout(() => pipes.forEach((pipe) => pipe.destroy()), LAST_OUTPUT_MS);
        child.once('close', () => resolve(clearTimeout(timer)));
      });
    });
  }

  private whyNotFound(): string {
    const advice = /\s/.test(this.options.command)
      ? ' (command is the program alone; the rest goes in args)'
      : '';
    return `there is no such program${advice}`;
  }

  private receive(text: string): void {
    try {
      for (const line of this.lines.push(text)) this.deliver(line);
    } catch (error) {
      this.ending ??= (error as Error).message;
      void this.close();
    }
  }

  private deliver(line: string): void {
    // The limits in a tool's schema must stay numbers.
    const json = line.includes('"structuredContent"') ? quoteLongIntegers(line) : line;
    let message: JSONRPCMessage;
    try {
      message = JSONRPCMessageSchema.parse(JSON.parse(json));
    } catch {
      // Many servers print a banner or a log line where only messages belong.
      return this.note(`${line}\n`);
    }
    this.onmessage?.(message);
  }

  private note(text: string): void {
    this.log = (this.log + text).slice(-LOG_CHARS);
    this.onLog(text);
  }
}
