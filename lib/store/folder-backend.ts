import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backend } from './backend';
import { HOUR_MS } from './caller-store';
import { expiryOf, HEADER_BYTES } from './entry';
import { type Entry, KEY } from './shares';

/** A file that is being written. The number says since when. */
const UNFINISHED = /^yith\.(\d+)\.[\da-f-]{36}\.tmp$/;

/** A file for each key. Several processes can share the folder, and other files in it are left alone. */
export function folderBackend(folder: string): Backend {
  const remove = (name: string): Promise<void> => rm(join(folder, name), { force: true });

  async function entryOf(key: string): Promise<Entry> {
    const file = await open(join(folder, key));
    try {
      const { buffer } = await file.read({ buffer: Buffer.alloc(HEADER_BYTES) });
      return { key, bytes: (await file.stat()).size, expires: expiryOf(buffer) };
    } finally {
      await file.close();
    }
  }

  return {
    isBounded: true,
    get: (key) => readFile(join(folder, key)).catch(unlessMissing),
    async set({ key }, stored) {
      const unfinished = join(folder, `yith.${Date.now()}.${randomUUID()}.tmp`);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      try {
        await writeFile(unfinished, stored, { mode: 0o600, flag: 'wx' });
        await rename(unfinished, join(folder, key));
      } catch (error) {
        await rm(unfinished, { force: true });
        throw error;
      }
    },
    delete: remove,
    async sweep(shares) {
      shares.removeExpired();
      const found: Entry[] = [];
      for (const name of (await readdir(folder).catch(unlessMissing)) ?? []) {
        if (Number(UNFINISHED.exec(name)?.[1]) < Date.now() - HOUR_MS) await remove(name);
        const entry = KEY.test(name) && !shares.has(name) && (await entryOf(name).catch(unlessMissing));
        // A file that gives no time is neither deleted nor counted: a newer version may have written it.
        if (entry && entry.expires <= Date.now()) await remove(name);
        else if (entry && entry.expires > 0) found.push(entry);
      }
      for (const entry of found.sort((a, b) => a.expires - b.expires)) shares.add(entry);
    },
  };
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === 'ENOENT') return undefined;
  throw error;
}
