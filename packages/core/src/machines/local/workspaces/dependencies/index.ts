// Gives a workspace what git ignores in its source: dependencies, build output, hooks' shims and .env files.
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../../contract/index.ts';
import { statAt } from '../../../../git/disk.ts';
import { displayPath, foldersAbove, type GitPath } from '../../../../git/paths.ts';
import { readTextIfPresent, replaceFile } from '../../../../system/files.ts';
import { removeFolder } from '../../../../system/folders.ts';
import type { Overlay, Workspace } from '../../../../system/workspace.ts';
import { Copy, type Ledger } from './copy.ts';
import { matcherOf } from './includes.ts';
import type { Inventory } from './inventory.ts';
import type { Item } from './item.ts';
import { listTracked } from './listing.ts';
import { makeOverlay, worthAnOverlay } from './overlays.ts';
import { Relocation } from './relocation.ts';
import { dateTrackedFiles } from './times.ts';

export { takeInventory } from './inventory.ts';

interface Bringing {
  /** Names the workspace's tracked files, as a commit and a tree do. Null if it has submodules. */
  contents: string | null;
  /** Lines of a .gitignore, for what stays as the last run left it. */
  keep: string[];
  /** Whether only the sandbox will need the files. It is asked if there is a folder large enough. */
  mayOverlay(): Promise<boolean>;
  env: Environment;
  signal: AbortSignal;
}

const folderFor = ({ folder }: Workspace): string => join(folder, 'dependencies');
const ledgerFile = (workspace: Workspace): string => join(folderFor(workspace), 'copied.json');

function readLedger(workspace: Workspace): Ledger {
  try {
    return new Map(JSON.parse(readTextIfPresent(ledgerFile(workspace)) ?? '[]'));
  } catch {
    // A power cut may have emptied it. Without it, everything is copied again.
    return new Map();
  }
}

/** Has git ignore what comes along, whatever the workspace's .gitignore says now or once the agent has changed it. */
export function hideFromGit({ gitDir, commonDir }: Workspace, patterns: string[]): void {
  if (patterns.length === 0) return;
  for (const folder of new Set([gitDir, commonDir])) {
    mkdirSync(join(folder, 'info'), { recursive: true });
    appendFileSync(join(folder, 'info/exclude'), `\n${patterns.join('\n')}\n`);
  }
}

/** Call once the tracked files are in place. Gives the overlays that the sandbox must mount. */
export async function bringAlong(workspace: Workspace, inventory: Inventory, bringing: Bringing): Promise<Overlay[]> {
  const { root, source } = workspace;
  const { items, misplaced, buildRecords } = inventory;
  const { contents, keep, env, signal } = bringing;
  const overlayFolder = join(folderFor(workspace), 'overlays');
  await removeFolder(items.length > 0 ? overlayFolder : folderFor(workspace));
  if (items.length === 0) return [];

  const tracked = await listTracked(workspace, contents, env);
  const before = readLedger(workspace);
  const isKept = keep.length > 0 ? matcherOf(keep) : null;
  const isFree = ({ path }: Item): boolean =>
    !tracked.folders.has(path) &&
    ![...foldersAbove(path), path].some((each) => statAt(root, each)?.isDirectory() === false) &&
    // A copy that is there already costs less to bring up to date than to remove.
    !before.keys().some((copied) => copied.startsWith(`${path}/`));
  const candidates = isKept ? [] : worthAnOverlay(items).filter(isFree);
  const mountPoints = new Set(candidates.length > 0 && (await bringing.mayOverlay()) ? candidates : []);

  const writing = { source, relocation: new Relocation(workspace), misplaced, env, signal };
  const copy = new Copy({ ...writing, root, tracked, isKept, mountPoints }, before);
  await copy.update(items);
  mkdirSync(folderFor(workspace), { recursive: true });
  if (copy.hasChanged) replaceFile(ledgerFile(workspace), JSON.stringify([...copy.ledger]));

  const own = [...misplaced, ...buildRecords];
  const overlays: Overlay[] = [];
  for (const item of mountPoints) {
    overlays.push(await makeOverlay(root, join(overlayFolder, String(overlays.length)), item, own, writing));
  }
  await dateTrackedFiles(
    workspace,
    [...tracked.files],
    { newestOutputMs: copy.newestOutputMs, isAsInstalled: !isKept },
    env,
  );
  return overlays;
}

/** Those of a workspace's new files that were brought along, and so are not the agent's work even if it added them. */
export function broughtAlong(workspace: Workspace, paths: GitPath[]): GitPath[] {
  if (paths.length === 0) return [];
  const copied = readLedger(workspace);
  const isOverlaid = (path: GitPath): boolean =>
    workspace.overlays.some((overlay) => join(workspace.root, displayPath(path)).startsWith(`${overlay.path}/`));
  return paths.filter((path) => copied.has(path) || isOverlaid(path));
}
