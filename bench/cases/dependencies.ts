import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { dataPaths } from '@zsw/core/client';
import { type Case, figure, settleDisk, timed } from '../support/case.ts';
import { warmHost } from '../support/warm-host.ts';

const AGENTS = 8;
const ZSW = join(import.meta.dirname, '../..');
const TOOL = 'node_modules/.bin/biome --version';
const VERSION = JSON.parse(readFileSync(join(ZSW, 'node_modules/@biomejs/biome/package.json'), 'utf8')).version;
const CLONE = process.platform === 'darwin' ? 'cp -cRPp' : 'cp -a --reflink=auto';

const SCRIPT = `export const meta = { name: 'dependencies', description: 'Each agent runs a tool in its own worktree' }
return await parallel(args.tasks.map((task) => () => agent(task, { isolation: 'worktree' })))
`;

const run = promisify(execFile);
const mebibytesIn = (folder: string): number =>
  Number.parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' }), 10) / 1024;

export const dependencies: Case = async ({ scaled, compare, target }) => {
  const agents = Array.from({ length: scaled(AGENTS) }, (_, index) => index);
  await using host = await warmHost();
  const { home, repo } = host;
  const sh = (command: string, ...args: string[]) =>
    run('sh', ['-ec', command, 'sh', ...args], { cwd: repo, env: home.env });

  // The project is zsw itself, with the packages of its workspace.
  const installed = home
    .git(ZSW, 'ls-files', '--others', '--ignored', '--exclude-standard', '--directory')
    .split('\n')
    .filter((path) => /^((apps|packages)\/[^/]+\/)?node_modules\/$/.test(path))
    .map((path) => path.slice(0, -1));
  const copyInstalled = installed.map((path) => `${CLONE} "$1/${path}" "$2/${dirname(path)}"`).join('; ');
  await sh(`git -C "$1" archive HEAD | tar x; git add -A; git commit -qm Sources; ${copyInstalled}`, ZSW, repo);

  const copies = join(home.path, 'copies');
  const disk = { zsw: 0, 'a copy for each': 0 };
  const checkAnswers = (answers: unknown): void =>
    assert.deepEqual(
      (answers as string[]).map((answer) => answer.includes(VERSION)),
      agents.map(() => true),
    );

  async function onZsw(): Promise<number> {
    settleDisk();
    const { ms, run } = await host.runWorkflow(SCRIPT, { args: { tasks: agents.map(() => `«run ${TOOL}»`) } });
    checkAnswers(run.structured);
    disk.zsw = mebibytesIn(dataPaths(home.env).state);
    return ms;
  }

  async function onCopies(): Promise<number> {
    settleDisk();
    const { ms, value } = await timed(async () => {
      const outputs: Promise<{ stdout: string }>[] = [];
      for (const folder of agents.map((index) => join(copies, String(index)))) {
        // Git cannot add two worktrees at once. All the rest overlaps.
        await sh('git worktree add --quiet --detach "$1"', folder);
        outputs.push(sh(`${copyInstalled}; cd "$2"; ${TOOL}`, repo, folder));
      }
      return Promise.all(outputs);
    });
    checkAnswers(value.map(({ stdout }) => stdout));
    disk['a copy for each'] = mebibytesIn(copies);
    await sh('rm -rf "$1"; git worktree prune', copies);
    return ms;
  }

  const times = await compare(`${agents.length} agents at once, each running a tool from node_modules`, {
    'zsw, cold': () => host.client.call('runs.clean', {}).then(onZsw),
    'zsw, warm': () => sleep(2000).then(onZsw),
    'git worktree add and cp': onCopies,
  });
  for (const [name, size] of Object.entries(disk)) console.log(`  Disk used, ${name}: ${figure(size)} MiB`);
  const cold = times['git worktree add and cp'] / times['zsw, cold'];
  const warm = times['git worktree add and cp'] / times['zsw, warm'];
  target(`with no spare worktree, zsw is ${figure(cold)}× as fast as copying; the target is 2×`, cold >= 2);
  target(`with spare worktrees, it is ${figure(warm)}× as fast; the target is 10×`, warm >= 10);
};
