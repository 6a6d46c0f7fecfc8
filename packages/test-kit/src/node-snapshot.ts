import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';

/**
 * Node's own releases hold a snapshot of a started process, with their modules compiled. conda-forge's does not, and
 * takes twice as long to start. For such a Node, vitest makes one here, and each throwaway home hands it on.
 */
export function setup() {
  if (process.features.cached_builtins) return;
  const folder = join(import.meta.dirname, '../node_modules/.cache');
  // Only the program that made a snapshot can load it.
  const snapshot = join(folder, `node-${process.version}-${statSync(process.execPath).ino}.snapshot`);
  if (!existsSync(snapshot)) {
    const unfinished = `${snapshot}.${process.pid}`;
    mkdirSync(folder, { recursive: true });
    execFileSync(process.execPath, ['--snapshot-blob', unfinished, '--build-snapshot', devNull], { env: {} });
    renameSync(unfinished, snapshot);
  }
  process.env.ZSW_TEST_NODE_OPTIONS = `--snapshot-blob=${JSON.stringify(snapshot)}`;
}
