import { existsSync } from 'node:fs';
import { announce, isOnPath, outputOf, succeeds } from './programs.js';

/** Debian packages, each with a way to tell on any Linux that it is there. `a | b` is one that was renamed. */
type Needs = Record<string, () => boolean>;

const program = (name: string) => (): boolean => isOnPath(name);
const library = (name: string) => (): boolean => Boolean(outputOf(['/sbin/ldconfig', '-p'])?.includes(name));

/** git, and the sandbox around agents' commands. */
export const HOST_NEEDS: Needs = {
  git: program('git'),
  bubblewrap: program('bwrap'),
  socat: program('socat'),
  procps: program('ps'),
  nftables: () => isOnPath('nft') || isOnPath('/usr/sbin/nft'),
};

export const WINDOW_NEEDS: Needs = {
  'libgtk-3-0t64 | libgtk-3-0': library('libgtk-3.so.0'),
  'libasound2t64 | libasound2': library('libasound.so.2'),
  libnss3: library('libnss3.so'),
  libgbm1: library('libgbm.so.1'),
  'fonts-noto-cjk': () => Boolean(outputOf(['fc-list', ':lang=zh'])),
};

/** For windows that a task opens for itself, also on a machine with no display. */
export const VIRTUAL_WINDOW_NEEDS: Needs = { ...WINDOW_NEEDS, xvfb: program('xvfb-run'), xauth: program('xauth') };

export const ISOLATION_NEEDS: Needs = { iproute2: program('ip') };

export const TEST_NEEDS: Needs = {
  ...HOST_NEEDS,
  ...VIRTUAL_WINDOW_NEEDS,
  ...ISOLATION_NEEDS,
  chromium: program('chromium'),
  fish: program('fish'),
  'git-crypt': program('git-crypt'),
  'git-lfs': program('git-lfs'),
  // The projects that agents work on.
  'python3-venv': () => outputOf(['python3', '-c', 'import venv']) !== null,
  cargo: program('cargo'),
  make: program('make'),
  'golang-go': program('go'),
  'default-jdk-headless': program('javac'),
  maven: program('mvn'),
  'libmaven-compiler-plugin-java': () =>
    existsSync('/usr/share/maven-repo/org/apache/maven/plugins/maven-compiler-plugin'),
  // Engines would try to download these two.
  ripgrep: program('rg'),
  'fd-find': () => isOnPath('fd') || isOnPath('fdfind'),
};

/** Installs what is missing as root on Debian. Elsewhere it is named, and the task goes on as far as it can. */
export function ensureSystemPackages(needs: Needs): void {
  if (process.platform !== 'linux') return;
  const missing = Object.keys(needs).filter((name) => !needs[name]?.());
  if (missing.length === 0) return;
  if (process.getuid?.() === 0 && isOnPath('apt-get')) {
    announce(`Installing system packages: ${missing.join(', ')}.`);
    const apt = (...args: string[]): boolean =>
      succeeds(['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=300', ...args]);
    apt('update');
    if (apt('satisfy', '--no-install-recommends', ...missing)) return;
  }
  const command = `sudo apt-get satisfy '${missing.join(', ')}'`;
  announce(`Some system packages are missing. On Debian or Ubuntu, install them with:\n  ${command}`);
}
