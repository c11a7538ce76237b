import { expiryOf } from './entry';
import type { Entry, Shares } from './shares';
import type { Store } from './store';

/** A place for entries. Unlike an author's store, it always rejects when it has failed. */
export interface Backend {
  /** Whether all callers together are held to a total. */
  readonly isBounded: boolean;
  get(key: string): Promise<Buffer | undefined>;
  set(entry: Entry, stored: Buffer): Promise<void>;
  delete(key: string): Promise<unknown>;
  /** Clears out what has expired, and brings `shares` up to date. It runs before the first write, then now and then. */
  sweep(shares: Shares): Promise<void>;
  close?(): void;
}

/** Buffers lie outside the heap, so they neither fill it nor slow its collection. */
export function memoryBackend(): Backend {
  const entries = new Map<string, Buffer>();
  return {
    isBounded: true,
    get: async (key) => entries.get(key),
    async set({ key }, stored) {
      // A small buffer is a part of Node's shared pool, all of which it would keep alive.
      entries.set(
        key,
        stored.length < stored.buffer.byteLength ? Buffer.alloc(stored.length, stored) : stored,
      );
    },
    delete: async (key) => entries.delete(key),
    sweep: async (shares) => shares.removeExpired().forEach((key) => entries.delete(key)),
    close: () => entries.clear(),
  };
}

type Listen = (event: 'error', listener: (error: unknown) => void) => unknown;

const bytesOf = (text: string | undefined): Buffer | undefined =>
  text === undefined ? text : Buffer.from(text);

const PROBE = { key: 'yith.probe', text: 'yith/1', ttlMs: 24 * 60 * 60 * 1000 };

/**
 * The author's store. Keyv hides failures: its `get` then gives undefined, at times with an 'error' event, and its
 * `set` gives false or, with Redis, true and an event. So a store that has events is not taken at its word.
 */
export function authorBackend(store: Store & { on?: Listen; off?: Listen }): Backend {
  const hidesFailures = typeof store.on === 'function';
  let latest: { readonly error: unknown } | undefined;
  const hear = (error: unknown): void => void (latest = { error });
  if (hidesFailures) store.on?.('error', hear);

  async function read(key: string): Promise<string | undefined> {
    const text: unknown = (await store.get(key)) ?? undefined;
    if (text === undefined || typeof text === 'string') return text;
    throw new TypeError(`store.get must give the text that was set, or nothing, but gave ${typeof text}.`);
  }

  async function answers(): Promise<boolean> {
    if (await read(PROBE.key)) return true;
    await store.set(PROBE.key, PROBE.text, PROBE.ttlMs);
    return (await read(PROBE.key)) !== undefined;
  }

  return {
    isBounded: false,
    async get(key) {
      const first = await read(key);
      if (first !== undefined || !hidesFailures) return bytesOf(first);
      const before = latest;
      const [second, isUp] = await Promise.all([read(key), answers()]);
      if (second !== undefined || (isUp && latest === before)) return bytesOf(second);
      throw latest === before ? new Error('store.get does not give what was set.') : latest?.error;
    },
    async set({ key, expires }, stored) {
      const text = stored.toString();
      const before = latest;
      const isRefused = (await store.set(key, text, Math.max(1, expires - Date.now()))) === false;
      if (!isRefused && (latest === before || (await read(key)) === text)) return;
      throw latest === before ? new Error('store.set gave false.') : latest?.error;
    },
    async delete(key) {
      const before = latest;
      await store.delete(key);
      if (latest !== before) throw latest?.error;
    },
    async sweep(shares) {
      // A store may ignore `ttlMs`, as a Map does, and another replica may have renewed an entry.
      const keys = shares.removeExpired();
      void (async () => {
        for (const key of keys) if (expiryOf((await read(key)) ?? '') <= Date.now()) await store.delete(key);
      })().catch(hear);
    },
    close: () => void (hidesFailures && store.off?.('error', hear)),
  };
}
