import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The first handle that a reply offers. */
export const handleIn = (text: string) => /kept\("(\w+)"\)/.exec(text)?.[1];

export const as = (subject: string) => ({ auth: { subject } });

/** Makes folders that are removed when the spec's tests have run. */
export function useFolders() {
  const root = mkdtempSync(join(tmpdir(), 'yith-store-'));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return () => mkdtempSync(join(root, 'folder-'));
}

/** An author's store that a spec can look into, and break. */
export class MapStore {
  readonly texts = new Map<string, string>();
  fault: (() => Promise<never>) | undefined;
  uses = 0;

  get = (key: string) => this.use(() => this.texts.get(key));
  set = (key: string, text: string) => this.use(() => this.texts.set(key, text));
  delete = (key: string) => this.use(() => this.texts.delete(key));

  private async use<Result>(work: () => Result) {
    this.uses += 1;
    return this.fault ? this.fault() : work();
  }
}
