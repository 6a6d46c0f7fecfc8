import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, type Command, giveUp, mustRun, ROOT, succeedsAlongside } from './programs.js';

type Packages = Record<string, { version?: string; optional?: boolean }>;

const packagesIn = (lockFile: string): Packages =>
  existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};

/** npm records each finished install in node_modules/.package-lock.json, so one made by hand counts too. */
function isInstalled(folder: string): boolean {
  const installed = packagesIn(join(folder, 'node_modules/.package-lock.json'));
  return Object.entries(packagesIn(join(folder, 'package-lock.json'))).every(([path, { version, optional }]) => {
    if (!path.includes('node_modules/')) return true;
    return installed[path] ? installed[path].version === version : optional;
  });
}

const NPM_CI: Command = ['npm', 'ci', '--no-global', '--include=dev', '--no-audit', '--no-fund'];

function install(folder: string, what: string): void {
  if (isInstalled(folder)) return;
  announce(`Installing ${what}.`);
  mustRun([...NPM_CI, '--prefix', folder]);
}

export const installWorkspace = (): void => install(ROOT, 'npm packages');

/** These need nothing else, so the rest of the set-up can go on meanwhile. */
export async function installPeers(): Promise<void> {
  const folder = join(ROOT, 'e2e/peers');
  if (isInstalled(folder)) return;
  announce('Installing the engines and tools that the tests drive.');
  if (!(await succeedsAlongside([...NPM_CI, '--prefix', folder]))) giveUp('The engines could not be installed.');
}

export const installBuilder = (): void => install(join(ROOT, 'scripts/installers'), 'electron-builder');

export const build = (): void => mustRun(['turbo', 'run', 'build', '--output-logs=errors-only']);
