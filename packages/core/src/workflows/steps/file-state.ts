import { relative } from 'node:path';
import type { TranscriptChange } from '../../contract/index.ts';
import { type Checkout, locateCheckout } from '../../git/checkout.ts';
import { findRepository } from '../../system/project.ts';
import { isWithin, realPath } from '../../system/real-path.ts';
import { SharedReads } from '../../system/turns.ts';
import { fingerprintOfCheckout, fingerprintOfFolder } from './fingerprint.ts';
import type { Workplace } from './workplace.ts';

const READING_TOOLS = /^(read|grep|glob|find|ls|structured_?output)$/i;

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
    const { cwd, env } = this.#place;
    return checkout ? fingerprintOfCheckout(checkout, this.#ownPath, env) : fingerprintOfFolder(cwd, this.#ownPath);
  }

  readonly #followTools = (agentId: string, change: TranscriptChange): void => {
    if (!('put' in change) || change.put.type !== 'tool' || READING_TOOLS.test(change.put.name)) return;
    const agent = this.#place.store.runs.find(agentId);
    if (agent?.parentId === this.#place.run.id && !agent.isolated && agent.access !== 'read-only')
      this.mayHaveChanged();
  };
}
