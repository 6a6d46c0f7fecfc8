// A workspace's refs are plain files, read and written here as gitrepository-layout(5) describes them.
// The agent may have put anything in their place, so only what has the form of a ref is ever taken.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { Environment } from '../../../contract/index.ts';
import { type Checkout, gitIn } from '../../../git/checkout.ts';
import { fileAt, filesAt } from '../../../git/disk.ts';
import { folderOf, foldersAbove, type GitPath, onDisk } from '../../../git/paths.ts';
import type { Workspace } from '../../../system/workspace.ts';

/** For each name, an object's id or `ref: NAME`. */
export type Refs = Map<GitPath, string>;

/** What a run has made of the refs that it was given. */
export interface OwnRefs {
  /** Null for one that it deleted. */
  changed: Record<GitPath, string | null>;
  /** The branch that it is on. */
  branch: GitPath | null;
  /** The lines of the stash's reflog. */
  stash: string[];
  /** The commits whose parents it does not have. */
  shallow: string[];
}

export const NO_OWN_REFS: OwnRefs = { changed: {}, branch: null, stash: [], shallow: [] };

const ID = '(?:[0-9a-f]{40}|[0-9a-f]{64})';
const NAME = 'refs(?:/[^./\\0- ][^/\\0- ]*)+';
const PACKED = new RegExp(`^(${ID}) (${NAME})$`, 'gm');
const IDS = new RegExp(`^${ID}$`, 'gm');
const SYMBOLIC = new RegExp(`^ref: (${NAME})$`, 'm');
const REFLOG_LINES = new RegExp(`^${ID} ${ID} [^\\n]*`, 'gm');
const IS_REF = new RegExp(`^(?!refs/(bisect|rewritten|worktree)/)${NAME}(?<!\\.lock)$`);

const SHOWN = ['refs/heads', 'refs/tags', 'refs/remotes', 'refs/notes', 'refs/replace'];
/** In a workspace's folder: the user's refs as it was given them. */
const GIVEN = 'given-refs';
const STASH_LOG = 'logs/refs/stash';
const MAX_FILE_BYTES = 256 * 1024 ** 2;

function read(folder: string, path: GitPath): string {
  const stats = fileAt(folder, path);
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(onDisk(folder, path), 'latin1') : '';
}

function write(folder: string, path: GitPath, lines: string[]): void {
  mkdirSync(onDisk(folder, folderOf(path)), { recursive: true });
  writeFileSync(onDisk(folder, path), lines.map((line) => `${line}\n`).join(''), 'latin1');
}

const unpacked = (text: string): Refs => new Map(text.matchAll(PACKED).map(([, id = '', name = '']) => [name, id]));
const packed = (refs: Refs): string[] =>
  [...refs].filter(([, value]) => !value.startsWith('ref:')).map(([name, id]) => `${id} ${name}`);

/** The user's branches, tags and the like. Their stash is not among them. */
export async function readUserRefs(project: Checkout, env: Environment): Promise<Refs> {
  const format = '--format=%(refname) %(if)%(symref)%(then)ref: %(symref)%(else)%(objectname)%(end)';
  const { stdout } = await gitIn(project, env, ['for-each-ref', format, ...SHOWN]);
  const lines = stdout.toString('latin1').matchAll(/^([^ ]+) (.+)\n/gm);
  return new Map(lines.map(([, name = '', value = '']) => [name, value]));
}

/** Gives a new git folder the user's refs with the run's own on top, and puts HEAD at `head`. */
export function writeRefs({ gitDir, folder, project }: Workspace, users: Refs, own: OwnRefs, head: string): void {
  const made = new Set(Object.keys(own.changed).filter((name) => own.changed[name]));
  const aboveMade = new Set([...made].flatMap(foldersAbove));
  // Git cannot have both `a` and `a/b`.
  const fits = (name: GitPath): boolean => !aboveMade.has(name) && !foldersAbove(name).some((each) => made.has(each));
  const given: Refs = made.size > 0 ? new Map([...users].filter(([name]) => fits(name))) : users;
  const refs = new Map(given);
  for (const [name, id] of Object.entries(own.changed)) {
    if (id) refs.set(name, id);
    else refs.delete(name);
  }
  write(folder, GIVEN, packed(given));
  write(gitDir, 'packed-refs', packed(refs));
  for (const [name, value] of refs) if (value.startsWith('ref:')) write(gitDir, name, [value]);
  write(gitDir, 'HEAD', [own.branch && refs.get(own.branch) === head ? `ref: ${own.branch}` : head]);
  if (own.stash.length > 0) write(gitDir, STASH_LOG, own.stash);
  const shallow = [...own.shallow, ...(read(project.commonDir, 'shallow').match(IDS) ?? [])];
  if (shallow.length > 0) write(gitDir, 'shallow', shallow);
}

/** `head` is null on a branch with no commit. No id is known to name an object. */
export async function readOwnRefs(workspace: Workspace): Promise<{ own: OwnRefs; head: string | null }> {
  const { gitDir, folder, project } = workspace;
  // Loose refs first, as git reads them: one that is packed meanwhile is then found in the other place.
  const names = (await filesAt(gitDir, 'refs')).filter((name) => IS_REF.test(name));
  const loose = names.flatMap(
    (name) =>
      read(gitDir, name)
        .match(IDS)
        ?.map((id) => [name, id] as const) ?? [],
  );
  const refs: Refs = new Map([...unpacked(read(gitDir, 'packed-refs')), ...loose]);
  const given = unpacked(read(folder, GIVEN));
  const headFile = read(gitDir, 'HEAD');
  const branch = SYMBOLIC.exec(headFile)?.[1] ?? null;
  // The branch that it is on stays where it is, even if the user moves theirs.
  const changed = [...new Set([...given.keys(), ...refs.keys()])]
    .filter((name) => name === branch || refs.get(name) !== given.get(name))
    .map((name) => [name, refs.get(name) ?? null]);
  const usersShallow = new Set(read(project.commonDir, 'shallow').match(IDS));
  return {
    head: (branch ? refs.get(branch) : headFile.match(IDS)?.[0]) ?? null,
    own: {
      changed: Object.fromEntries(changed),
      branch,
      stash: read(gitDir, STASH_LOG).match(REFLOG_LINES) ?? [],
      shallow: [...new Set(read(gitDir, 'shallow').match(IDS)).difference(usersShallow)],
    },
  };
}

const stashedIn = (line: string): string => line.split(' ')[1] ?? '';

/** The objects that these refs need kept. */
export const tipsOf = ({ changed, stash }: OwnRefs): string[] =>
  [...Object.values(changed), ...stash.map(stashedIn)].filter((id) => id !== null);

export const withoutBroken = (own: OwnRefs, objects: { has(id: string): boolean }): OwnRefs => ({
  ...own,
  changed: Object.fromEntries(Object.entries(own.changed).filter(([, id]) => id === null || objects.has(id))),
  stash: own.stash.filter((line) => objects.has(stashedIn(line))),
});
