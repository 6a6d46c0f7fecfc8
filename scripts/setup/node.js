import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { announce, giveUp, isOnPath, mustRun, outputOf, TOOLCHAIN } from './programs.js';

const NODE_MAJOR = 24;

/** @param {string | null} version */
const isNewEnough = (version) => Number.parseInt(version?.slice(1) ?? '', 10) >= NODE_MAJOR;

/** The path of a Node that can run zsw: this one, or one fetched from conda-forge. */
export function ensureNode() {
  if (isNewEnough(process.version)) return process.execPath;
  const folder = join(TOOLCHAIN, 'node');
  const node = join(folder, 'bin/node');
  if (isNewEnough(outputOf([node, '--version']))) return node;
  if (!isOnPath('micromamba')) {
    giveUp(`This is Node ${process.version}. Install Node ${NODE_MAJOR} or later, then try again.`);
  }
  announce(`Fetching Node ${NODE_MAJOR} into .toolchain/node, as this one is ${process.version}.`);
  rmSync(folder, { recursive: true, force: true });
  mustRun(['micromamba', 'create', '--yes', '--quiet', '-p', folder, '-c', 'conda-forge', `nodejs=${NODE_MAJOR}`]);
  return node;
}
