// An engine that has loaded a trusted project's settings reads them again while it works, and runs their hooks outside
// the sandbox. So in a workspace commands get copies of those folders, which take their place when the turn ends.
import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { namesIn } from '../../../system/folders.ts';
import { isWithin, realPath } from '../../../system/real-path.ts';
import type { Workspace } from '../../../system/workspace.ts';

function copy(from: string, to: string): void {
  const holdsData = (path: string): boolean => !lstatSync(path).isFIFO() && !lstatSync(path).isSocket();
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter: holdsData });
}

/** Changes with any write below the folder. */
const revisionOf = (folder: string): string =>
  namesIn(folder)
    .map((name) => {
      const stats = lstatSync(join(folder, name), { bigint: true, throwIfNoEntry: false });
      return `${name} ${stats?.isDirectory() ? `(${revisionOf(join(folder, name))})` : `${stats?.ino} ${stats?.ctimeNs}`}`;
    })
    .join();

export class SettingsCopies {
  readonly #root: string;
  readonly #folder: string;
  /** Lists each copy's revision as it was made, for the next host too. */
  readonly #list: string;

  constructor({ root, folder }: Workspace) {
    this.#root = root;
    this.#folder = join(folder, 'settings');
    this.#list = join(this.#folder, 'list.json');
  }

  /** A missing folder is made, for a mount to stand on. */
  make(paths: string[]): { path: string; source: string }[] {
    this.putBack();
    const copies = paths.map((path) => ({ path, source: this.#copyOf(path) }));
    for (const { path, source } of copies) {
      mkdirSync(path, { recursive: true });
      copy(path, source);
    }
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(this.#list, JSON.stringify(copies.map(({ path, source }) => [path, revisionOf(source)])));
    return copies;
  }

  get haveChanged(): boolean {
    return this.#made().some(([path, revision]) => revisionOf(this.#copyOf(path)) !== revision);
  }

  /** Where commands find the file that has this path for them. For a reader, only if the two may differ. */
  fileAt(path: string, action: 'read' | 'search' | 'write'): string | null {
    const isCopied = this.#made().some(([folder]) => isWithin(path, folder));
    return isCopied && (action === 'write' || this.haveChanged) ? this.#copyOf(path) : null;
  }

  holds(path: string): boolean {
    return isWithin(path, join(this.#folder, 'files'));
  }

  /** Call only while nothing runs in the workspace. */
  putBack(): void {
    for (const [path, revision] of this.#made().filter(([path]) => realPath(dirname(path)) === dirname(path))) {
      const hasChanged = revisionOf(this.#copyOf(path)) !== revision;
      if (hasChanged || namesIn(path).length === 0) rmSync(path, { recursive: true, force: true });
      if (hasChanged && namesIn(this.#copyOf(path)).length > 0) copy(this.#copyOf(path), path);
    }
    rmSync(this.#list, { force: true });
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #made(): [path: string, revision: string][] {
    return existsSync(this.#list) ? JSON.parse(readFileSync(this.#list, 'utf8')) : [];
  }

  #copyOf(path: string): string {
    return join(this.#folder, 'files', relative(this.#root, path));
  }
}
