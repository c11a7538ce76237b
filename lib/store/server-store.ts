import { authorBackend, type Backend, memoryBackend } from './backend';
import { type Caller, CallerStore } from './caller-store';
import { Shares } from './shares';
import { type Store, StoreError } from './store';

/** Every entry starts with a line such as `yith/1 1767225600000`: its format, and when it expires. */
const FORMAT = 1;
const HEADER = /^yith\/(\d+)(?: (\d+)\n)?/;

const DEADLINE_MS = 5000;
const SWEEP_MS = 60_000;

/** A server's store. Nothing is opened until it is used, and every failure is a `StoreError`. */
export class ServerStore {
  private open: () => Backend;
  private opened: { readonly backend: Backend; readonly shares: Shares } | undefined;
  private firstSweep: Promise<void> | undefined;
  private sweeper: NodeJS.Timeout | undefined;
  private isFailing = false;

  constructor(
    readonly serverName: string,
    store: Store | undefined,
    private readonly log: (message: string, cause: unknown) => void,
  ) {
    this.open = store ? () => authorBackend(store) : memoryBackend;
  }

  /** The command line can choose another place before the first use. */
  use(backend: Backend): void {
    this.open = () => backend;
  }

  for(caller: Caller): CallerStore {
    return new CallerStore(this, caller);
  }

  async get(key: string): Promise<string | undefined> {
    const stored = await this.attempt((backend) => backend.get(key));
    if (stored === undefined) return undefined;
    const [header = '', format, expires] = HEADER.exec(stored.slice(0, 64)) ?? [];
    if (Number(format) > FORMAT) {
      const versions = `format ${format}; this one reads format ${FORMAT}`;
      throw new StoreError('unreadable', `it was stored by a newer version of Yith (${versions})`);
    }
    if (expires === undefined) throw new StoreError('unreadable', 'what is in the store is damaged');
    return Number(expires) > Date.now() ? stored.slice(header.length) : undefined;
  }

  set(key: string, text: string, ttlMs: number): Promise<void> {
    const expires = Math.ceil(Date.now() + ttlMs);
    const header = `yith/${FORMAT} ${expires}\n`;
    const entry = { key, expires, bytes: header.length + Buffer.byteLength(text) };
    return this.attempt(async (backend, shares) => {
      await (this.firstSweep ??= this.startSweeping(backend, shares));
      const replaced = shares.find(key);
      const evicted = shares.admit(entry);
      try {
        await Promise.all([...evicted.map((old) => backend.delete(old)), backend.set(entry, header + text)]);
      } catch (error) {
        if (replaced) shares.add(replaced);
        else shares.remove(key);
        throw error;
      }
    });
  }

  delete(key: string): Promise<void> {
    return this.attempt(async (backend, shares) => {
      await backend.delete(key);
      shares.remove(key);
    });
  }

  close(): void {
    clearInterval(this.sweeper);
    this.opened?.backend.close?.();
  }

  private async startSweeping(backend: Backend, shares: Shares): Promise<void> {
    const sweep = (): Promise<void> =>
      backend.sweep(shares).catch((error: unknown) => this.log('The store could not be cleaned up', error));
    this.sweeper = setInterval(() => void sweep(), SWEEP_MS).unref();
    await sweep();
  }

  /** A Redis client waits for a lost connection without end, so every use has a deadline. */
  private async attempt<Result>(use: (backend: Backend, shares: Shares) => Promise<Result>): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`It did not answer in ${DEADLINE_MS} ms.`)), DEADLINE_MS);
    });
    try {
      const backend = this.opened?.backend ?? this.open();
      this.opened ??= { backend, shares: new Shares(backend.isBounded) };
      const result = await Promise.race([use(backend, this.opened.shares), late]);
      this.isFailing = false;
      return result;
    } catch (error) {
      if (error instanceof StoreError) throw error;
      if (!this.isFailing) this.log('The store failed', error);
      this.isFailing = true;
      throw new StoreError('unavailable', "the server's store is unavailable");
    } finally {
      clearTimeout(timer);
    }
  }
}
