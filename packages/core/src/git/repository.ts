import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { type Environment, ZswError } from '../contract/index.ts';
import type { GitResult } from '../system/git.ts';
import { type Checkout, type GitCall, gitIn } from './checkout.ts';
import { parseChanges, type TreeChange, type TreeEntry } from './entries.ts';
import { type GitPath, joinFields, splitFields } from './paths.ts';
import { pinsFor, writePins } from './pins.ts';

interface Merge {
  /** With conflicts, it holds their markers. */
  tree: string;
  conflicts: GitPath[];
}

/** With the date fixed too, a tree always gives the same commit. */
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'zsw'],
    [`GIT_${role}_EMAIL`, 'zsw@localhost'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

/** A merge driver could drop one side, and guessing at renamed folders would move an agent's new files. */
const PLAIN_MERGE = ['merge.default=text', 'merge.renames=true', 'merge.directoryRenames=false'];

/** Work on the objects in zsw's repository for a project. Made anew for each operation. */
export class Repository {
  readonly gitDir: string;
  readonly objects: string;
  readonly env: Environment;
  /** A folder of zsw's own, where git finds no attributes. */
  readonly scratch: string;
  /** Makes the objects that it borrows from the user's repository its own, so that they outlast a prune there. */
  readonly keepBorrowed: () => Promise<void>;
  readonly #commits = new Map<string, Promise<string>>();

  constructor(gitDir: string, env: Environment, scratch: string, keepBorrowed: () => Promise<void>) {
    this.gitDir = gitDir;
    this.objects = join(gitDir, 'objects');
    this.keepBorrowed = keepBorrowed;
    this.env = env;
    this.scratch = scratch;
  }

  /** Runs git with no checkout, and so with none of its attributes. */
  git(args: string[], call: GitCall = {}): Promise<GitResult> {
    const nowhere = { root: this.scratch, gitDir: this.gitDir, commonDir: this.gitDir };
    return gitIn(nowhere, this.env, args, {
      ...call,
      settings: [`core.attributesFile=${devNull}`, ...PLAIN_MERGE],
      variables: { GIT_INDEX_FILE: join(this.scratch, 'no-index'), ...call.variables },
    });
  }

  /** Runs git in a checkout, with these objects in the place of its own. */
  gitIn(checkout: Checkout, args: string[], call: GitCall = {}): Promise<GitResult> {
    const variables = { GIT_OBJECT_DIRECTORY: this.objects, ...call.variables };
    return gitIn(checkout, this.env, args, { ...call, variables });
  }

  /** Lends the variables for an index of these objects, whose file does not exist yet. */
  async withIndex<Result>(
    work: (variables: { GIT_INDEX_FILE: string; GIT_OBJECT_DIRECTORY: string }) => Promise<Result>,
  ): Promise<Result> {
    const file = join(this.scratch, `index-${randomUUID()}`);
    try {
      return await work({ GIT_INDEX_FILE: file, GIT_OBJECT_DIRECTORY: this.objects });
    } finally {
      await rm(file, { force: true });
    }
  }

  /** Lends an empty folder. */
  async withFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = await mkdtemp(join(this.scratch, 'files-'));
    try {
      return await work(folder);
    } finally {
      await rm(folder, { recursive: true });
    }
  }

  async emptyTree(): Promise<string> {
    return (await this.git(['mktree'])).text;
  }

  commit(tree: string, parents: string[] = [], message = 'Files kept by zsw'): Promise<string> {
    const args = ['commit-tree', tree, ...[...new Set(parents)].flatMap((parent) => ['-p', parent]), '-m', message];
    const key = args.join(' ');
    const commit = this.#commits.get(key) ?? this.git(args, { variables: IDENTITY }).then(({ text }) => text);
    this.#commits.set(key, commit);
    return commit;
  }

  /** One entry for each path, so a rename is a deletion and an addition. */
  async changes(from: string, to: string): Promise<TreeChange[]> {
    if (from === to) return [];
    const { stdout } = await this.git(['diff-tree', '-r', '-z', '--ignore-submodules=none', from, to]);
    return parseChanges(stdout);
  }

  /** The tree with these entries put in, or taken out where they are absent. */
  async edit(tree: string, entries: [GitPath, TreeEntry][]): Promise<string> {
    if (entries.length === 0) return tree;
    return this.withIndex(async (variables) => {
      const input = joinFields(entries.map(([path, { mode, id }]) => `${mode} ${id}\t${path}`));
      await this.git(['read-tree', tree], { variables });
      await this.git(['update-index', '-z', '--index-info'], { variables, input });
      return (await this.git(['write-tree'], { variables })).text;
    });
  }

  /** Brings what changed from `base` to `theirs` into `ours`. Nothing on disk is touched. */
  async merge(base: string, ours: string, theirs: string): Promise<Merge> {
    if (ours === base) return { tree: theirs, conflicts: [] };
    if (theirs === base || theirs === ours) return { tree: ours, conflicts: [] };
    // Before git 2.40, a shared parent is the only way to name the base.
    const parent = await this.commit(base);
    const sides = await Promise.all([this.commit(ours, [parent]), this.commit(theirs, [parent])]);
    const { stdout, exitCode } = await this.git(
      ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides],
      { exitCodes: [0, 1] },
    );
    const [tree = '', ...paths] = splitFields(stdout);
    // A file that collides with a folder is reported under a name that ends in its side's commit.
    const sideSuffix = new RegExp(`~(${sides.join('|')})$`);
    const conflicts = paths.map((path) => path.replace(sideSuffix, ''));
    if (exitCode !== 0 && conflicts.length === 0) conflicts.push('.');
    return { tree, conflicts: [...new Set(conflicts)] };
  }

  async sizes(ids: string[]): Promise<number[]> {
    if (ids.length === 0) return [];
    const { text } = await this.git(['cat-file', '--buffer', '--batch-check=%(objectsize)'], {
      input: `${ids.join('\n')}\n`,
    });
    // The id of an absent entry is answered with "missing".
    return text.split('\n').map((line) => Number(line) || 0);
  }

  async readBlobs(ids: string[]): Promise<Buffer[]> {
    if (ids.length === 0) return [];
    const { stdout } = await this.git(['cat-file', '--buffer', '--batch=%(objectsize)'], {
      input: `${ids.join('\n')}\n`,
    });
    let offset = 0;
    return ids.map((id) => {
      const start = stdout.indexOf('\n', offset) + 1;
      const size = Number(stdout.toString('latin1', offset, start));
      if (Number.isNaN(size)) {
        throw new ZswError('git_failed', `${this.gitDir} has lost the object ${id}.`, 'Run `git fsck` there.');
      }
      offset = start + size + 1;
      return stdout.subarray(start, start + size);
    });
  }

  async writeBlob(input: Uint8Array): Promise<string> {
    return (await this.git(['hash-object', '-w', '--stdin'], { input })).text;
  }

  /** The type of each of these objects that it has. */
  async typesOf(ids: string[]): Promise<Map<string, string>> {
    if (ids.length === 0) return new Map();
    const { text } = await this.git(['cat-file', '--buffer', '--batch-check'], { input: `${ids.join('\n')}\n` });
    return new Map(text.matchAll(/^(\w+) (\w+) \d+$/gm).map(([, id = '', type = '']) => [id, type]));
  }

  /** Keeps objects, and all that they lead to, until the run is deleted. */
  async pin(runId: string, ids: Record<string, string>): Promise<void> {
    await this.keepBorrowed();
    writePins(this.gitDir, runId, ids);
  }

  pinTrees(runId: string, trees: string[]): Promise<void> {
    return this.pin(runId, pinsFor(trees));
  }
}
