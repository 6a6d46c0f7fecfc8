import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../../contract/index.ts';
import { type Checkout, gitIn, locateCheckout } from '../../../../git/checkout.ts';
import { ownStatAt } from '../../../../git/disk.ts';
import { displayPath, folderOf, foldersAbove, type GitPath, splitFields } from '../../../../git/paths.ts';

/** `git ls-files` in a checkout and in each of its submodules. Git's own option for that lists only tracked files. */
async function listFiles(checkout: Checkout, env: Environment, options: string[]): Promise<GitPath[]> {
  const list = async (flags: string[]): Promise<string[]> =>
    splitFields((await gitIn(checkout, env, ['ls-files', '-z', ...flags])).stdout);
  const hasSubmodules = existsSync(join(checkout.root, '.gitmodules'));
  const [own, staged] = await Promise.all([list(options), hasSubmodules ? list(['--stage']) : []]);
  const submodules = staged
    .filter((entry) => entry.startsWith('160000'))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    .filter((path) => ownStatAt(checkout.root, `${path}/.git`));
  const inner = submodules.map(async (path) => {
    const submodule = await locateCheckout(join(checkout.root, displayPath(path)), env);
    return (await listFiles(submodule, env, options)).map((file) => `${path}/${file}`);
  });
  return own.concat(...(await Promise.all(inner)));
}

export interface Tracked {
  files: ReadonlySet<GitPath>;
  folders: ReadonlySet<GitPath>;
}

/** Runs that start together have the same files. */
let latest: { contents: string; tracked: Tracked } | undefined;

/** `contents` is the same only for checkouts that track the same paths, or null if that cannot be told. */
export async function listTracked(checkout: Checkout, contents: string | null, env: Environment): Promise<Tracked> {
  if (latest?.contents === contents) return latest.tracked;
  const files = await listFiles(checkout, env, []);
  const tracked = { files: new Set(files), folders: new Set([...new Set(files.map(folderOf))].flatMap(foldersAbove)) };
  if (contents) latest = { contents, tracked };
  return tracked;
}

/** The outermost files and folders that git ignores. */
export async function listIgnored(checkout: Checkout, env: Environment): Promise<GitPath[]> {
  const listed = await listFiles(checkout, env, ['--others', '--ignored', '--exclude-standard', '--directory']);
  // A folder that is not ignored itself, but holds only what is, is listed too, just before its contents.
  return listed
    .filter((path, index) => !(path.endsWith('/') && listed[index + 1]?.startsWith(path)))
    .map((path) => path.replace(/\/$/, ''));
}
