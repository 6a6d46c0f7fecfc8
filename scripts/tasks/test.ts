// npm test               everything
// npm test -- WORD...    only the test files whose path has one of the words, without lint or type checks
import { globSync } from 'node:fs';
import { ensureElectron } from '../setup/electron.ts';
import { withoutNetwork } from '../setup/isolation.ts';
import { build, installPeers, installWorkspace } from '../setup/packages.ts';
import { type Command, giveUp, ROOT, succeedsAlongside } from '../setup/programs.js';
import { ensureSystemPackages, TEST_NEEDS } from '../setup/system.ts';

const words = process.argv.slice(2);

function isWanted(pattern: string): boolean {
  if (words.length === 0) return true;
  const files = globSync(pattern, { cwd: ROOT, exclude: ['**/node_modules'] });
  return files.some((file) => words.some((word) => file.toLowerCase().includes(word.toLowerCase())));
}

const wantsVitest = isWanted('**/*.test.ts');
const wantsPlaywright = isWanted('e2e/app/**/*.spec.ts');
if (!wantsVitest && !wantsPlaywright) giveUp(`No test file has ${words.join(' or ')} in its path.`);

const checks = new Map<string, Promise<boolean>>();
const begin = (name: string, command: Command): unknown => checks.set(name, succeedsAlongside(command));

// Each step begins as soon as it can, since one waits for the network while another keeps a core busy.
const peers = installPeers();
ensureSystemPackages(TEST_NEEDS);
installWorkspace();
build();
if (words.length === 0) {
  begin('lint', ['npm', 'run', 'lint']);
  begin('types', ['npm', 'run', 'typecheck']);
}
ensureElectron();
await peers;
if (wantsVitest) begin('vitest', withoutNetwork(['vitest', 'run', ...words]));
if (wantsPlaywright) begin('Playwright', withoutNetwork(['playwright', 'test', '--config=e2e', ...words]));

const passed = await Promise.all(checks.values());
const failed = [...checks.keys()].filter((_, index) => !passed[index]);
if (failed.length > 0) giveUp(`Failed: ${failed.join(', ')}.`);
