import { relative } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Environment } from '../../../../contract/index.ts';
import type { Checkout } from '../../../../git/checkout.ts';
import { those } from '../../../../git/paced.ts';
import { displayPath, type GitPath, toGitPath } from '../../../../git/paths.ts';
import { homeOf } from '../../../../system/home.ts';
import { namePaths } from '../../../../system/name-paths.ts';
import { SharedReads } from '../../../../system/turns.ts';
import { Includes } from './includes.ts';
import { everythingIn, type Item, stampOf } from './item.ts';
import { isBuildRecord } from './kinds.ts';
import { listIgnored } from './listing.ts';
import { Relocation } from './relocation.ts';
import { mayNeedRewriting, rewritten } from './rewrite.ts';
import { MAX_UNKNOWN, survey } from './survey.ts';

/** What comes along from a checkout. */
export interface Inventory {
  /** The outermost ignored paths. */
  items: Item[];
  /** The files and links that name the checkout. */
  misplaced: ReadonlySet<Item>;
  /** The records of builds that lie among packages. */
  buildRecords: Item[];
  /** Lines of a .gitignore that match the items. */
  patterns: string[];
  warnings: string[];
}

export interface Origin {
  /** The project, or a workflow's workspace. */
  source: Checkout;
  project: Checkout;
  /** Absolute paths that never come along: zsw's data and the user's keys. */
  offLimits: string[];
}

/** They go on a command line, and git tries each on every path. An item without one is only copied more often. */
const MAX_PATTERNS = 500;
/** Stands for any workspace. */
const ELSEWHERE = '/a workspace';

const reads = new SharedReads<Inventory>();
/** By source and path: the stamp that a file had when it was read, and whether it named the checkout. */
const scans = new LRUCache<string, Map<GitPath, { stamp: string; isMisplaced: boolean }>>({ max: 8 });

async function findMisplaced(items: Item[], { source, project }: Origin): Promise<Item[]> {
  const relocation = new Relocation({ root: ELSEWHERE, folder: ELSEWHERE, source: source.root, project });
  const earlier = scans.get(source.root);
  const scan: NonNullable<typeof earlier> = new Map();
  const misplaced = await those(items.filter(mayNeedRewriting), (item) => {
    const { path } = item;
    const stamp = stampOf(item.stats);
    const known = earlier?.get(path);
    const isMisplaced = known?.stamp === stamp ? known.isMisplaced : rewritten(source.root, item, relocation) !== null;
    scan.set(path, { stamp, isMisplaced });
    return isMisplaced;
  });
  scans.set(source.root, scan);
  return misplaced;
}

function patternOf({ path }: Item): string[] {
  return /[\r\n]/.test(path) ? [] : [`/${displayPath(path).replace(/[\\*?[ ]/g, '\\$&')}`];
}

async function read(origin: Origin, env: Environment): Promise<Inventory> {
  const { source, project } = origin;
  const includes = new Includes(project.root);
  const offLimits = new Set(origin.offLimits.map((path) => toGitPath(relative(source.root, path))));
  // A repository of dotfiles ignores everything else that the user owns.
  const isOptIn = !relative(source.root, homeOf(env)).startsWith('..');
  const scope = { root: source.root, includes, offLimits, isOptIn };
  const { items, tooLarge } = await survey(scope, await listIgnored(source, env));
  const everything = everythingIn(items);

  const warnings = includes.unmatched.map((pattern) => `"${pattern}" in .worktreeinclude matches no ignored file.`);
  if (tooLarge.length > 0) {
    const [gigabytes, files] = [MAX_UNKNOWN.bytes / 1024 ** 3, MAX_UNKNOWN.files.toLocaleString('en')];
    warnings.push(
      `The worktree lacks ${namePaths(tooLarge.map(displayPath))}: besides dependencies and build output, only ${gigabytes} GB or ${files} files of what git ignores come along. ` +
        'Name a path in .worktreeinclude to bring it, or put "!" before it there to end this warning.',
    );
  }
  return {
    items,
    misplaced: new Set(await findMisplaced(everything, origin)),
    buildRecords: everything.filter(({ path }) => isBuildRecord(path)),
    patterns: items.slice(0, MAX_PATTERNS).flatMap(patternOf),
    warnings,
  };
}

/** Runs that start together share one reading. */
export const takeInventory = (origin: Origin, env: Environment): Promise<Inventory> =>
  reads.read([origin.source.root, ...origin.offLimits].join('\0'), () => read(origin, env));
