import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { paced } from '../../../../git/paced.ts';
import { folderOf, foldersAbove, type GitPath, onDisk } from '../../../../git/paths.ts';
import type { Includes } from './includes.ts';
import { Item, ifReadable, kindOf, readStats, type Size } from './item.ts';
import { holdsPackages, isKnownFolder, isLeftOut } from './kinds.ts';

/** Of ignored files that no known tool made, this much comes along in all, the smallest first. */
export const MAX_UNKNOWN: Size = { files: 50_000, bytes: 1024 ** 3 };

const shareOfLimit = ({ files, bytes }: Size): number => Math.max(files / MAX_UNKNOWN.files, bytes / MAX_UNKNOWN.bytes);

export interface Scope {
  root: string;
  includes: Includes;
  /** Not even .worktreeinclude brings these. */
  offLimits: Set<GitPath>;
  /** Nothing comes along unless .worktreeinclude names it. */
  isOptIn: boolean;
}

/** What a folder passes on to its contents. */
interface Inherited {
  isWanted: boolean;
  isKnown: boolean;
  isInPackages: boolean;
}

/** Walks one ignored path. */
class Walk {
  /** What counts towards {@link MAX_UNKNOWN}. The walk stops once that is too much. */
  readonly unknown: Size = { files: 0, bytes: 0 };
  readonly #scope: Scope;
  readonly #top: GitPath;

  constructor(scope: Scope, top: GitPath) {
    this.#scope = scope;
    this.#top = top;
  }

  async run(above: Inherited): Promise<Item | null> {
    const stats = readStats(this.#scope.root, this.#top);
    const kind = stats && kindOf(stats);
    return kind === 'folder' ? this.#folder(this.#top, above) : kind && this.#file(this.#top, kind, above);
  }

  /** `isNamed` says that .worktreeinclude has decided. */
  #judge(item: Item, above: Inherited): { isWanted: boolean; isNamed: boolean } {
    const named = this.#scope.includes.wants(item.path, item.kind === 'folder');
    if (named !== undefined) return { isWanted: named, isNamed: true };
    const isWanted = above.isWanted && (above.isInPackages || !isLeftOut(item.path));
    if (isWanted && !above.isKnown) {
      this.unknown.files += 1;
      this.unknown.bytes += item.stats?.size ?? 0;
    }
    return { isWanted, isNamed: false };
  }

  #file(path: GitPath, kind: Item['kind'], above: Inherited): Item | null {
    const item = new Item(this.#scope.root, path, kind, above.isInPackages);
    return !this.#scope.offLimits.has(path) && this.#judge(item, above).isWanted ? item : null;
  }

  async #folder(path: GitPath, above: Inherited): Promise<Item | null> {
    const { root, includes, offLimits } = this.#scope;
    if (offLimits.has(path)) return null;
    const isInPackages = above.isInPackages || holdsPackages(path, path === this.#top);
    const folder = new Item(root, path, 'folder', isInPackages);
    const { isWanted, isNamed } = this.#judge(folder, above);
    if (!isWanted && !includes.forcesAny) return null;
    const entries = ifReadable(() => readdirSync(onDisk(root, path), { encoding: 'latin1', withFileTypes: true }));
    if (!entries) return null;

    const entry = (name: string) => entries.find((each) => each.name === name);
    const isKnown = above.isKnown || isKnownFolder(posix.basename(path), (name) => Boolean(entry(name)));
    // Installers clone some dependencies. Any other repository is another checkout, and a worktree leads to the user's.
    const dotGit = isInPackages ? undefined : entry('.git');
    if (dotGit && !(isKnown && dotGit.isDirectory()) && !(isNamed && isWanted)) return null;

    const inherited = { isWanted, isKnown, isInPackages };
    const add = (child: Item | null): void => {
      folder.isWhole &&= Boolean(child?.isWhole);
      folder.files += child?.files ?? 0;
      if (child) folder.children.push(child);
    };
    const subfolders: GitPath[] = [];
    for (const each of entries) {
      if (shareOfLimit(this.unknown) > 1) return null;
      const kind = kindOf(each);
      if (kind === 'folder') subfolders.push(`${path}/${each.name}`);
      else add(kind && this.#file(`${path}/${each.name}`, kind, inherited));
    }
    for await (const subfolder of paced(subfolders)) add(await this.#folder(subfolder, inherited));
    return isWanted || folder.children.length > 0 ? folder : null;
  }
}

/** Walks the ignored paths. Gives what comes along, largest first, and the paths that are left out for their size. */
export async function survey(scope: Scope, ignored: GitPath[]): Promise<{ items: Item[]; tooLarge: GitPath[] }> {
  // A virtual environment may ignore its own contents, and git then lists those one by one.
  const knownFolders = new Set(
    [...new Set(ignored.flatMap(foldersAbove))].filter((folder) =>
      isKnownFolder(posix.basename(folder), (name) => readStats(scope.root, `${folder}/${name}`) !== null),
    ),
  );
  const walk = async (path: GitPath, isWanted: boolean) => {
    const walker = new Walk(scope, path);
    const isKnown = foldersAbove(path).some((folder) => knownFolders.has(folder));
    const item = await walker.run({ isWanted, isKnown, isInPackages: holdsPackages(folderOf(path)) });
    return { path, item, unknown: walker.unknown };
  };

  const walked: Awaited<ReturnType<typeof walk>>[] = [];
  for await (const path of paced(ignored)) {
    if (!foldersAbove(path).some((folder) => scope.offLimits.has(folder)))
      walked.push(await walk(path, !scope.isOptIn));
  }

  let total: Size = { files: 0, bytes: 0 };
  const items: (Item | null)[] = [];
  const tooLarge: GitPath[] = [];
  for (const { path, item, unknown } of walked.sort((a, b) => shareOfLimit(a.unknown) - shareOfLimit(b.unknown))) {
    const sum = { files: total.files + unknown.files, bytes: total.bytes + unknown.bytes };
    const fits = shareOfLimit(sum) <= 1;
    if (fits) total = sum;
    else tooLarge.push(path);
    // What .worktreeinclude names in it still comes along.
    items.push(fits ? item : (await walk(path, false)).item);
  }
  return { items: items.filter((item) => item !== null).sort((a, b) => b.files - a.files), tooLarge };
}
