import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { patchView, transcriptView, workflowView } from './cases/big-views.ts';
import { cancel } from './cases/cancel.ts';
import { commands } from './cases/commands.ts';
import { dependencies } from './cases/dependencies.ts';
import { engineCases } from './cases/engines.ts';
import { fanOut } from './cases/fan-out.ts';
import { firstRequest } from './cases/first-request.ts';
import { history } from './cases/history.ts';
import { idleWorktrees } from './cases/idle.ts';
import { launch } from './cases/launch.ts';
import { manyAgents } from './cases/many-agents.ts';
import { bigPatch, snapshot } from './cases/patches.ts';
import { replay } from './cases/replay.ts';
import { scaling } from './cases/scaling.ts';
import { screens } from './cases/screens.ts';
import { streaming } from './cases/streaming.ts';
import { worktrees } from './cases/worktrees.ts';
import { type Case, measure } from './support/case.ts';

const CASES: Record<string, Case> = {
  'fan-out': fanOut,
  'first-request': firstRequest,
  cancel,
  history,
  replay,
  scaling,
  'many-agents': manyAgents,
  commands,
  worktrees,
  dependencies,
  'idle-worktrees': idleWorktrees,
  snapshot,
  'big-patch': bigPatch,
  streaming,
  launch,
  'workflow-view': workflowView,
  'transcript-view': transcriptView,
  'patch-view': patchView,
  screens,
  ...engineCases,
};

const USAGE = `Usage: npm run bench -- [CASE...|all] [--rounds N] [--scale FRACTION]
Cases: ${Object.keys(CASES).join(', ')}. The default is fan-out.`;

function readArguments(): { names: string[]; rounds: number; scale: number } {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { rounds: { type: 'string', default: '5' }, scale: { type: 'string', default: '1' } },
  });
  const unknown = positionals.find((name) => name !== 'all' && !Object.hasOwn(CASES, name));
  const [rounds, scale] = [Number(values.rounds), Number(values.scale)];
  if (unknown) throw new Error(`There is no case "${unknown}".`);
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds takes a whole number above 0.');
  if (!(scale > 0 && scale <= 1)) throw new Error('--scale takes a number above 0, up to 1.');
  const chosen = positionals.length > 0 ? positionals : ['fan-out'];
  return { names: chosen.includes('all') ? Object.keys(CASES) : chosen, rounds, scale };
}

async function main({ names, rounds, scale }: ReturnType<typeof readArguments>): Promise<void> {
  const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${machine}, ${process.platform}, Node ${process.version}`);
  if (scale < 1) console.log(`Sizes are scaled by ${scale}, so the targets do not apply.`);
  for (const name of names) {
    console.log(`\n${name}`);
    const isOnTarget = await measure(CASES[name] as Case, { rounds, scaled: (size) => Math.ceil(size * scale) });
    if (!isOnTarget && scale === 1) process.exitCode = 1;
  }
}

let request: ReturnType<typeof readArguments>;
try {
  request = readArguments();
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exit(1);
}
await main(request);
