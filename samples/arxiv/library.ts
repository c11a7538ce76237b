import { plainToInstance } from 'class-transformer';
import { IsIn, IsNotEmpty, IsString, validateSync } from 'class-validator';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LuaError } from 'yith';
import { Paper, type SavedPaper } from './paper';
import { findPaperId, idText, type PaperId, parsePaperId } from './paper-id';

const FORMAT = 1;

export class PaperFile extends Paper {
  @IsIn(['html', 'pdf']) source!: SavedPaper['source'];
  @IsString() @IsNotEmpty() text!: string;
}

/** The file holds nothing worth keeping, so a download may replace it. */
export class DamagedFile extends LuaError {}

/** A folder with one JSON file for each version of a paper. The first download makes it. */
export class Library {
  constructor(private readonly folder: string) {}

  /** Sorted by id and then by version. Files with other names are not ours, and are left alone. */
  ids(): PaperId[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .flatMap((name) => {
        const id = findPaperId(name.replace(/\.json$/, '').replace('_', '/'));
        return id && fileName(id) === name ? [id] : [];
      });
  }

  /** The saved versions that an id stands for, oldest first. */
  versionsOf({ base, version }: PaperId): PaperId[] {
    return this.ids().filter((id) => id.base === base && (version === undefined || id.version === version));
  }

  async read(id: PaperId): Promise<PaperFile> {
    const name = idText(id);
    const content = parseObject(await readFile(join(this.folder, fileName(id)), 'utf8'));
    if (typeof content.format === 'number' && content.format > FORMAT) {
      throw new LuaError(`${name} was saved by a later version of this server, in format ${content.format}.`);
    }
    const file = plainToInstance(PaperFile, content);
    if (content.format === FORMAT && file.id === name && validateSync(file).length === 0) return file;
    throw new DamagedFile(`the file of ${name} is damaged. download_paper("${name}") replaces it.`);
  }

  /** Synchronous, so that neither a cancellation nor a shutdown can come between writing and renaming. */
  save(file: PaperFile): void {
    mkdirSync(this.folder, { recursive: true });
    const draft = join(this.folder, `.${randomUUID()}.tmp`);
    try {
      writeFileSync(draft, JSON.stringify({ format: FORMAT, ...file }), { flush: true });
      renameSync(draft, join(this.folder, fileName(parsePaperId(file.id))));
    } finally {
      rmSync(draft, { force: true });
    }
  }

  delete(id: PaperId): void {
    rmSync(join(this.folder, fileName(id)), { force: true });
  }
}

function fileName(id: PaperId): string {
  return `${idText(id).replace('/', '_')}.json`;
}

function parseObject(json: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(json) as object) };
  } catch {
    return {};
  }
}
