import { once } from 'node:events';
import { chmodSync, constants, copyFileSync, readlinkSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Environment } from '../../../../contract/index.ts';
import { MAX_SYNC_BYTES } from '../../../../git/disk.ts';
import { those } from '../../../../git/paced.ts';
import { displayPath, isUnicode, onDisk } from '../../../../git/paths.ts';
import { markedEnv } from '../../../../system/processes.ts';
import { findOnPath, SYSTEM_PATH } from '../../../../system/search-path.ts';
import { spawn } from '../../../../system/spawn.ts';
import { everythingIn, type Item, isOutOfReach } from './item.ts';
import type { Relocation } from './relocation.ts';
import { rewritten } from './rewrite.ts';

/** Both clone the blocks where the file system can, which Node's own copy does not on macOS. */
const CLONING = process.platform === 'darwin' ? ['-cRPp'] : ['-a', '--reflink=auto'];

/** Python trusts a .pyc whose source has the size and the second that it recorded. */
const PYTHON_SHIFT_MS = 2000;

/** Writes the source's files at the same paths below another folder. */
export interface Writing {
  source: string;
  relocation: Relocation;
  /** The items that name the checkout. */
  misplaced: ReadonlySet<Item>;
  env: Environment;
  signal: AbortSignal;
}

/** Below this, starting `cp` costs more than it saves. */
export const isWorthCloning = (item: Item): boolean =>
  item.isWhole && item.isAtLeast({ files: 50, bytes: 4 * 1024 ** 2 }) && isUnicode(item.path);

/** Copies it off the host's thread, as it is. False if that went wrong in any part. */
export async function cloneInto(
  root: string,
  item: Item,
  { source, env, signal }: Pick<Writing, 'source' | 'env' | 'signal'>,
): Promise<boolean> {
  // Stamped first, so that a file which changes meanwhile is copied again next time.
  await those(everythingIn([item]), ({ stats }) => stats);
  const cp = findOnPath('cp', { PATH: SYSTEM_PATH }) ?? 'cp';
  const [from, to] = [source, root].map((top) => join(top, displayPath(item.path))) as [string, string];
  const child = spawn(cp, [...CLONING, from, dirname(to)], { env: markedEnv(env), stdio: 'ignore' });
  const stop = (): unknown => child.kill();
  signal.addEventListener('abort', stop);
  const [exitCode] = await once(child, 'close').finally(() => signal.removeEventListener('abort', stop));
  signal.throwIfAborted();
  return exitCode === 0;
}

/** Writes a file or a link where there is none. False if the source's has gone, or may not be read. */
export async function writeItem(root: string, item: Item, writing: Writing): Promise<boolean> {
  const { source, relocation, misplaced } = writing;
  const { stats } = item;
  if (!stats) return false;
  const [from, to] = [onDisk(source, item.path), onDisk(root, item.path)];
  const text = misplaced.has(item) ? rewritten(source, item, relocation) : null;
  const bytes = text === null ? null : Buffer.from(text, 'latin1');
  try {
    if (item.kind === 'link') {
      symlinkSync(bytes ?? readlinkSync(from, 'buffer'), to);
      return true;
    }
    if (bytes) {
      writeFileSync(to, bytes, { flag: 'wx', mode: 0o600 });
      chmodSync(to, stats.mode);
    } else if (stats.size <= MAX_SYNC_BYTES) copyFileSync(from, to, constants.COPYFILE_FICLONE);
    else if (!(isWorthCloning(item) && (await cloneInto(root, item, writing)))) await copyFile(from, to);
  } catch (error) {
    if (isOutOfReach(error)) return false;
    throw error;
  }
  const seconds = (stats.mtimeMs - (bytes && item.path.endsWith('.py') ? PYTHON_SHIFT_MS : 0)) / 1000;
  utimesSync(to, seconds, seconds);
  return true;
}
