import type { Failure, Status, WorkflowRun } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import type { RunUpdate } from '../store/runs.ts';
import { replaceFile } from '../system/files.ts';
import type { DeadBranches } from './bridge.ts';
import type { Frozen } from './frozen.ts';
import { type AgentEntry, moduleReport, nameOf, writeReport } from './report.ts';
import { writeResults } from './run-folder/results.ts';

export interface Ending {
  status: Extract<Status, 'closed' | 'error' | 'timeout' | 'cancelled' | 'lost'>;
  failure: Failure | null;
  result?: unknown;
  deadBranches?: DeadBranches;
}

const branchesFailed = ({ count, first }: DeadBranches): Failure => ({
  code: 'branches_failed',
  message: `${count === 1 ? 'A branch threw' : `${count} branches threw`}, so the result is incomplete. ${first}`,
  remedy: 'Mend the script and run it with --from, or resume the run if a command failed.',
});

/** A script sees only null for a failed agent, so the cause has to come from here. */
function failureOf({ status, failure, deadBranches }: Ending, agents: AgentEntry[], id: string): Failure | null {
  const failed = agents.filter(({ result }) => result?.failure);
  const [first] = failed;
  if (!first?.result?.failure) return deadBranches ? branchesFailed(deadBranches) : failure;
  const { message, remedy } = first.result.failure;
  const cause = `${failed.length > 1 ? 'The first to fail was ' : ''}${nameOf(first)}: ${message}`;
  if (failure?.code === 'script_failed') {
    return { ...failure, remedy: `An agent failed. ${cause} ${remedy} Then: zsw resume --id ${id}` };
  }
  if (status !== 'closed') return failure;
  return { code: 'agents_failed', message: `${failed.length} of ${agents.length} agents failed. ${cause}`, remedy };
}

/** Writes a run's report, result and last status. It never throws. */
export function endRun(
  store: Store,
  id: string,
  frozen: Frozen,
  ending: Ending,
  figures: RunUpdate,
  agents: AgentEntry[],
) {
  const { runs, search, paths } = store;
  const { status, result } = ending;
  const changes = { ...figures, status, failure: failureOf(ending, agents, id) };
  runs.end(id, changes, () => {
    if (status === 'lost') return;
    const run = { ...runs.get(id, 'workflow'), ...changes } as WorkflowRun;
    const unapplied = agents.filter(
      ({ result }) => result?.agent?.patch && runs.find(result.agent.id)?.patch?.state === 'pending',
    );
    const report =
      frozen.dialect === 'module' && status === 'closed'
        ? moduleReport(result)
        : writeReport(run, runs.field(id, 'task') ?? '', result, agents, unapplied);
    replaceFile(paths.outputFile(id), report);
    runs.setField(id, 'structured', result);
    search.index(id, 'output', report);
    if (run.package) writeResults(store, id, run.package.runFolder, report, result);
  });
}
