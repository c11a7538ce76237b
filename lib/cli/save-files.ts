import { mkdir, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { Deliver } from '../evaluation/store/attachments';
import { StoreError } from '../store/store';

/** Saves attached files in a folder. A name that is taken gets a number, so nothing is ever overwritten. */
export function saveFiles(folder: string): Deliver {
  return async (file) => {
    const { name, ext } = parse(file.name);
    for (let number = 1; ; number++) {
      const path = join(folder, number === 1 ? file.name : `${name}-${number}${ext}`);
      try {
        await mkdir(folder, { recursive: true });
        // This also refuses to follow a link that stands at the path.
        await writeFile(path, file.data, { flag: 'wx' });
        return path;
      } catch (error) {
        const { code, syscall, message } = error as NodeJS.ErrnoException;
        if (code !== 'EEXIST' || syscall !== 'open') throw new StoreError('unavailable', message);
      }
    }
  };
}
