import type { Entry, Shares } from './shares';
import type { Store } from './store';

/** A place for entries. Unlike an author's store, it always rejects when it has failed. */
export interface Backend {
  /** Whether all callers together are held to a total. */
  readonly isBounded: boolean;
  get(key: string): Promise<string | undefined>;
  set(entry: Entry, text: string): Promise<void>;
  delete(key: string): Promise<unknown>;
  /** Clears out what has expired, and brings `shares` up to date. It runs before the first write, then now and then. */
  sweep(shares: Shares): Promise<void>;
  close?(): void;
}

const hasExpired = (entry: Entry): boolean => entry.expires <= Date.now();

export function memoryBackend(): Backend {
  const texts = new Map<string, string>();
  return {
    isBounded: true,
    get: async (key) => texts.get(key),
    set: async ({ key }, text) => void texts.set(key, text),
    delete: async (key) => texts.delete(key),
    sweep: async (shares) => shares.removeAll(hasExpired).forEach((key) => texts.delete(key)),
    close: () => texts.clear(),
  };
}

type Listen = (event: 'error', listener: (error: unknown) => void) => unknown;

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
      if (first !== undefined || !hidesFailures) return first;
      const before = latest;
      const [second, isUp] = await Promise.all([read(key), answers()]);
      if (second !== undefined || (isUp && latest === before)) return second;
      throw latest === before ? new Error('store.get does not give what was set.') : latest?.error;
    },
    async set({ key, expires }, text) {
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
      // A store may ignore `ttlMs`, as a Map does, but another replica may have renewed a journal or a shape.
      const keys = shares.removeAll(hasExpired).filter((key) => !/\.(journal|shape)\./.test(key));
      void (async () => {
        for (const key of keys) await store.delete(key);
      })().catch(hear);
    },
    close: () => void (hidesFailures && store.off?.('error', hear)),
  };
}
