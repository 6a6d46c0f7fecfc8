// npm run test:install                         installs zsw each way, outside the checkout, and tries it there
// npm run test:install -- npm|git|desktop...   only those ways; `git` installs what is committed
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildInstallers } from '../release/installers.ts';
import { electronFolder, ensureElectron } from '../setup/electron.ts';
import { withoutNetwork } from '../setup/isolation.ts';
import { build, installWorkspace } from '../setup/packages.ts';
import { announce, giveUp, mustRun, outputOf, ROOT } from '../setup/programs.js';
import { ensureSystemPackages, TEST_NEEDS } from '../setup/system.ts';

const install = (prefix: string, ...args: string[]): void =>
  mustRun(['npm', 'install', '--prefix', prefix, '--no-audit', '--no-fund', ...args]);

const WAYS: Record<string, (folder: string) => void> = {
  npm(folder) {
    mustRun(['npm', 'pack', '--silent', '--pack-destination', folder]);
    install(folder, '--global', join(folder, ...readdirSync(folder)));
  },
  git: (folder) => install(folder, `git+${pathToFileURL(ROOT)}`),
  desktop: (folder) => buildInstallers(['--dir', `--config.directories.output=${folder}`]),
};

const ways = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS);
if (!ways.every((way) => way in WAYS)) giveUp(`The ways to install are ${Object.keys(WAYS).join(', ')}.`);

ensureSystemPackages(TEST_NEEDS);
installWorkspace();
ensureElectron();
build();

// People's folders have spaces in their names.
const installs = realpathSync(mkdtempSync(join(tmpdir(), 'zsw installs ')));
process.on('exit', () => rmSync(installs, { recursive: true, force: true }));
for (const way of ways) {
  const folder = join(installs, way);
  mkdirSync(folder);
  WAYS[way]?.(folder);
  announce(`Installed: ${outputOf(['du', '-sh', folder])?.trim()}`);
}

const variables = [`INSTALLS=${installs}`, `INSTALLS_ELECTRON=${electronFolder()}`];
mustRun(withoutNetwork(['env', ...variables, 'playwright', 'test', '--config=e2e/installed']));
