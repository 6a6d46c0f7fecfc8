import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Environment, ZswError } from '../contract/index.ts';
import { readTextIfPresent } from '../system/files.ts';
import { SharedReads } from '../system/turns.ts';
import { keepBorrowed, packsIn } from './objects.ts';
import { hasPins } from './pins.ts';
import { Repository } from './repository.ts';

/** Time enough for a start or a preview to be done with objects that nothing pins. */
const GRACE_MS = 60 * 60 * 1000;

export function assertPresent(commonDir: string): void {
  if (existsSync(commonDir)) return;
  throw new ZswError(
    'not_a_repository',
    `The repository at ${commonDir} is gone.`,
    'Put it back, or run `zsw relocate` with the id in the checkout that has taken its place.',
  );
}

/** The user's settings come along for a partial clone's sake, whose missing objects are fetched by them. */
function configFor(commonDir: string): string {
  const config = join(commonDir, 'config');
  // Git too reads the format from this one file, and follows no include for it.
  const extensions = readTextIfPresent(config)?.match(/^\s*(objectformat|partialclone)\s*=.*/gim) ?? [];
  const core = ['[core]', 'repositoryformatversion = 1', 'bare = true', 'logallrefupdates = false'];
  return ['[include]', `path = ${JSON.stringify(config)}`, ...core, '[extensions]', ...extensions, ''].join('\n');
}

/**
 * zsw's bare repository for each of the user's, known by that one's common folder.
 * It holds the pins and every object that zsw writes, so that the user's holds none.
 */
export class Repositories {
  readonly #folder: string;
  readonly #scratch: string;
  readonly #keepings = new SharedReads<void>();
  /** By repository, the files of the user's objects that it is known to have. */
  readonly #kept = new Map<string, Set<string>>();
  /** By repository, when each of the starts began that have pinned nothing yet. */
  readonly #starts = new Map<string, number[]>();

  constructor(folder: string, scratch: string) {
    this.#folder = folder;
    this.#scratch = scratch;
    mkdirSync(folder, { recursive: true });
  }

  pathOf(commonDir: string): string {
    return join(this.#folder, createHash('sha256').update(commonDir).digest('hex').slice(0, 16));
  }

  open(commonDir: string, env: Environment): Repository {
    const gitDir = this.pathOf(commonDir);
    if (!existsSync(join(gitDir, 'HEAD'))) this.#create(gitDir, commonDir);
    const keep = (): Promise<void> => {
      const kept = this.#kept.get(gitDir) ?? new Set();
      this.#kept.set(gitDir, kept);
      return keepBorrowed(commonDir, gitDir, kept);
    };
    return new Repository(gitDir, env, this.#scratch, () => this.#keepings.read(gitDir, keep));
  }

  /** Keeps the repository from being removed until {@link started}, or for a while if that never comes. */
  starting(commonDir: string): void {
    const gitDir = this.pathOf(commonDir);
    this.#starts.set(gitDir, [...this.#startsIn(gitDir), Date.now()]);
  }

  started(commonDir: string): void {
    this.#starts.get(this.pathOf(commonDir))?.shift();
  }

  /** Removes those that hold no pin, except the ones of these common folders. */
  async removeUnused(inUse: string[]): Promise<void> {
    const unused = this.#allBut(inUse).filter((gitDir) => !hasPins(gitDir));
    const trash = unused.map((gitDir) => {
      const to = join(this.#scratch, `repository-${randomUUID()}`);
      renameSync(gitDir, to);
      this.#kept.delete(gitDir);
      return to;
    });
    await Promise.all(trash.map((folder) => rm(folder, { recursive: true, force: true })));
  }

  /** Drops the objects that no pin needs, except in the repositories of these common folders. */
  async collectGarbage(inUse: string[], env: Environment): Promise<void> {
    const expiry = new Date(Date.now() - GRACE_MS).toISOString();
    for (const gitDir of this.#allBut(inUse)) {
      const repository = new Repository(gitDir, env, this.#scratch, async () => {});
      const borrowed = readTextIfPresent(join(gitDir, 'objects/info/alternates'))?.trim() ?? '';
      // A pack that the user still has takes no room of its own.
      const shared = packsIn(borrowed).filter((name) => existsSync(join(repository.objects, 'pack', name)));
      const repack = ['repack', '-Adqn', '--no-write-bitmap-index', `--unpack-unreachable=${expiry}`];
      try {
        await repository.git([...repack, ...shared.map((name) => `--keep-pack=${name}`)]);
        await repository.git(['prune', `--expire=${expiry}`]);
      } catch (error) {
        // Git drops nothing if a pin's history has a gap, as after an agent's shallow fetch.
        console.error(error);
      }
      this.#kept.delete(gitDir);
    }
  }

  #startsIn(gitDir: string): number[] {
    return this.#starts.get(gitDir)?.filter((since) => Date.now() - since < GRACE_MS) ?? [];
  }

  #allBut(inUse: string[]): string[] {
    const spared = new Set(inUse.map((commonDir) => this.pathOf(commonDir)));
    return readdirSync(this.#folder)
      .filter((name) => /^[0-9a-f]{16}$/.test(name))
      .map((name) => join(this.#folder, name))
      .filter((gitDir) => !spared.has(gitDir) && this.#startsIn(gitDir).length === 0);
  }

  /** HEAD comes last, and shows that it is whole. */
  #create(gitDir: string, commonDir: string): void {
    assertPresent(commonDir);
    for (const name of ['objects/info', 'objects/pack', 'refs/zsw']) mkdirSync(join(gitDir, name), { recursive: true });
    writeFileSync(join(gitDir, 'objects/info/alternates'), `${join(commonDir, 'objects')}\n`);
    writeFileSync(join(gitDir, 'config'), configFor(commonDir));
    writeFileSync(join(gitDir, 'HEAD'), 'ref: refs/heads/none\n');
  }
}
