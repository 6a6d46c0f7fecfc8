import { createHash, hash } from 'node:crypto';
import { lstat, opendir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isWithin, realPath } from '../../access/real-path.ts';
import type { Environment, TranscriptChange } from '../../contract/index.ts';
import { type Checkout, locateCheckout } from '../../patches/git/checkout.ts';
import { displayPath } from '../../patches/git/paths.ts';
import { statusOf } from '../../patches/git/status.ts';
import { SharedReads } from '../../patches/turns.ts';
import { readTextIfPresent } from '../../system/files.ts';
import { findRepository } from '../../system/project.ts';
import type { Workplace } from './workplace.ts';

/** Of files that git cannot vouch for. With more, the state is unknown and nothing is reused. */
const MAX_FILES = 2000;
/** A larger file is known by its size and time. */
const MAX_READ_BYTES = 256 * 1024;
const READING_TOOLS = /^(read|grep|glob|find|ls|structured_?output)$/i;
const UNWALKED = ['.git', 'node_modules'];

/** The commit, and the paths that may differ from it. Submodules always may, since git is not let into them. */
async function askGit(checkout: Checkout, env: Environment): Promise<{ head: string; paths: string[] }> {
  const { head, paths } = await statusOf(checkout, env);
  const submodules = (readTextIfPresent(join(checkout.root, '.gitmodules')) ?? '').matchAll(/^\s*path\s*=\s*(.+)/gm);
  return { head, paths: [...paths.map(displayPath), ...submodules.map(([, path = '']) => path)] };
}

async function digestOf(root: string, head: string, paths: string[], own: string): Promise<string | null> {
  const lines: string[] = [];
  // The list grows as folders are opened.
  for (const path of paths) {
    const file = join(root, path);
    if (isWithin(file, join(root, own))) continue;
    const stats = await lstat(file).catch(() => null);
    if (stats?.isDirectory()) {
      for await (const { name } of await opendir(file)) if (!UNWALKED.includes(name)) paths.push(join(path, name));
    } else {
      const isSmall = stats?.isFile() && stats.size <= MAX_READ_BYTES;
      lines.push(
        `${path}\0${stats?.mode} ${stats?.size} ${isSmall ? hash('sha1', await readFile(file)) : stats?.mtimeMs}`,
      );
    }
    if (paths.length > MAX_FILES) return null;
  }
  return createHash('sha256').update(head).update(lines.sort().join('\0')).digest('base64url');
}

/**
 * A fingerprint of the files in a run's directory, except those that git ignores. It writes nothing, and is taken
 * again only after something may have changed them, so agents that only read start no process.
 */
export class FileState {
  readonly #place: Workplace;
  readonly #reads = new SharedReads<string | null>();
  /** Located before any agent works, since an agent could leave a `.git` of its own making. */
  readonly #checkout: Promise<Checkout | null>;
  /** The workflow's own file or folder, from the project's top. Editing it is what `--from` is for. */
  readonly #ownPath: string;
  #latest: Promise<string | null> | null = null;

  constructor(place: Workplace) {
    const { store, patches, run, frozen, cwd, env } = place;
    this.#place = place;
    const folder = frozen.package?.code.folder;
    // A package may be the very project that it works on.
    const own = folder && !isWithin(run.cwd, folder) ? folder : realPath(frozen.file);
    this.#ownPath = relative(run.project, own);
    const worktree = patches.worktrees.find(run.id);
    this.#checkout = Promise.resolve(worktree ?? (findRepository(cwd) ? locateCheckout(cwd, env) : null)).catch(
      () => null,
    );
    store.logs.on('transcript', this.#followTools);
    void this.current();
  }

  /** Null if it cannot be told. */
  current(): Promise<string | null> {
    this.#latest ??= this.#reads.read('', () => this.#take().catch(() => null));
    return this.#latest;
  }

  mayHaveChanged(): void {
    this.#latest = null;
  }

  /** Settles once git has left the directory. */
  async close(): Promise<void> {
    this.#place.store.logs.off('transcript', this.#followTools);
    await this.#reads.read('', async () => null);
  }

  async #take(): Promise<string | null> {
    const checkout = await this.#checkout;
    if (!checkout) return digestOf(this.#place.cwd, '', ['.'], this.#ownPath);
    const { head, paths } = await askGit(checkout, this.#place.env);
    return digestOf(checkout.root, head, paths, this.#ownPath);
  }

  readonly #followTools = (agentId: string, change: TranscriptChange): void => {
    if (!('put' in change) || change.put.type !== 'tool' || READING_TOOLS.test(change.put.name)) return;
    const agent = this.#place.store.runs.find(agentId);
    if (agent?.parentId === this.#place.run.id && !agent.isolated && agent.access !== 'read-only')
      this.mayHaveChanged();
  };
}
