import { existsSync, globSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataPaths } from '@zsw/core/client';
import { fileOf } from './model.ts';

const MB = 1024 ** 2;
/** Compiled code and caches go on settling for a while, which the fixed part allows for. */
const heapAllowance = (runs) => MB + 1024 * runs;
const RESIDENT_ALLOWANCE = 48 * MB;
const OPEN_FILES_ALLOWANCE = 8;

const textOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : null);

// Each check yields a sentence for every fault that it finds.

async function* lostWork({ call, repo }, outcomes) {
  for (const { id, status, output, patched, applied } of outcomes) {
    const run = await call('runs.get', { id });
    if (run.status !== status || run.output !== output) yield `${id} has changed since it ended as ${status}.`;
    if (applied && textOf(join(repo, fileOf(applied))) !== `${applied}\n`)
      yield `The checkout lacks the work of ${id}.`;
    if (!patched) continue;
    const patch = (run.patch && textOf(run.patch.file)) ?? '';
    const isWhole = run.patch?.files === 1 && patch.endsWith(`+++ b/${fileOf(patched)}\n@@ -0,0 +1 @@\n+${patched}\n`);
    if (!isWhole) yield `The patch of ${id} is not its work: ${JSON.stringify(patch)}`;
  }
}

async function* stuckRecords({ call }, outcomes) {
  const { runs } = await call('runs.list', { limit: 100_000 });
  const known = new Set(outcomes.map(({ id }) => id));
  for (const { id, kind, status } of runs) {
    if (!known.has(id)) yield `${id} is ${status}, and no job saw it through.`;
    const agents = kind === 'workflow' ? (await call('runs.list', { parentId: id })).runs : [];
    for (const agent of agents) if (agent.status !== 'closed') yield `${agent.id} of ${id} is left ${agent.status}.`;
  }
  const { liveRuns } = await call('host.status', {});
  if (liveRuns > 0) yield `The host counts ${liveRuns} live runs.`;
}

async function* strayProcesses({ settle, stopHost }) {
  for (const { command } of await settle()) yield `An idle host still runs ${command}.`;
  for (const { pid } of await stopHost()) yield `Process ${pid} has outlived the host.`;
}

function* strayFiles({ home, repo, temp }, outcomes) {
  const paths = dataPaths(home.env);
  const wanted = new Set(['.git', 'README.md', ...outcomes.flatMap(({ applied }) => (applied ? fileOf(applied) : []))]);
  for (const name of readdirSync(repo)) if (!wanted.has(name)) yield `${name} is left in the checkout.`;
  for (const name of readdirSync(paths.worktrees)) yield `The worktree ${name} is left.`;
  for (const name of readdirSync(paths.workspaces)) yield `The git folders ${name} are left.`;
  for (const name of globSync(['refs/zsw', 'worktrees/*', 'commondir', '**/*.lock'], { cwd: join(repo, '.git') }))
    yield `.git/${name} is left.`;
  for (const name of globSync('zsw*', { cwd: temp })) yield `${name} is left in the temporary folder.`;
  const log = textOf(paths.hostLog).trim();
  if (log) yield `The host logged: ${log.slice(0, 4000)}`;
}

export function* growth(before, after, runs) {
  if (before.pid !== after.pid) yield 'The host died by itself.';
  if (after.heap - before.heap > heapAllowance(runs)) yield "The host's heap has grown.";
  if (after.rss - before.rss > RESIDENT_ALLOWANCE) yield "The host's resident memory has grown.";
  if (after.files - before.files > OPEN_FILES_ALLOWANCE) yield 'The host holds more open files.';
}

export const describeMemory = ({ heap, rss, files }) =>
  `${(heap / MB).toFixed(1)} MB of heap, ${Math.round(rss / MB)} MB resident, ${files} open files`;

/** Stops the host on the way. */
export async function* audit(rig, outcomes) {
  yield* rig.ledger.paidTwice.map((key) => `${key} went to the model again after it had finished.`);
  await rig.call('runs.clean', {});
  yield* lostWork(rig, outcomes);
  yield* stuckRecords(rig, outcomes);
  yield* strayProcesses(rig);
  yield* strayFiles(rig, outcomes);
}
