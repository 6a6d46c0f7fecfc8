import type { ApprovalRequest, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';

export type Need = { key: string; run: Run } & (
  | { type: 'request'; request: ApprovalRequest }
  | { type: 'budget' | 'interrupted' | 'patch' }
  /** `runs` all failed in the same way; `run` is the first. */
  | { type: 'failure'; runs: Run[] }
);

export interface Board {
  /** The most pressing first. */
  needs: Need[];
  live: Run[];
  toReview: Run[];
  /** Newest first. */
  earlier: Run[];
}

export const hasFailedAgents = (run: Run): boolean => run.kind === 'workflow' && run.agents.failed > 0;

const hasFailed = (run: Run): boolean =>
  run.status === 'error' || run.status === 'timeout' || (run.status === 'closed' && hasFailedAgents(run));

const awaitsReview = (run: Run): boolean => run.patch?.state === 'pending' && run.patch.files > 0;

function groupFailures(runs: Run[]): Need[] {
  const groups = Map.groupBy(runs, ({ failure, id }) => (failure ? `${failure.code} ${failure.message}` : id));
  return [...groups].map(([key, runs]) => ({ type: 'failure', key, run: runs[0] as Run, runs }));
}

export function sortBoard(unsorted: Run[]): Board {
  const all = unsorted.toSorted((a, b) => a.startedAt - b.startedAt);
  const roots = all.filter((run) => run.parentId === null);
  const live = roots.filter((run) => isLive(run.status));
  const ended = roots.filter((run) => !isLive(run.status));
  const unseen = ended.filter((run) => !run.dismissed);
  const toReview = ended.filter(awaitsReview);
  const needsOf = (type: 'budget' | 'interrupted' | 'patch', runs: Run[]): Need[] =>
    runs.map((run) => ({ type, key: `${type} ${run.id}`, run }));
  const requestsOf = (run: Run): Need[] =>
    run.requests.map((request) => ({ type: 'request', key: `${run.id} ${request.id}`, run, request }));
  const overBudget = live.filter((run) => run.waitingFor === 'budget');
  const interrupted = unseen.filter((run) => run.status === 'lost');

  return {
    needs: [
      ...all.flatMap(requestsOf),
      ...needsOf('budget', overBudget),
      ...groupFailures(unseen.filter(hasFailed)),
      ...needsOf('interrupted', interrupted),
      ...needsOf('patch', toReview),
    ],
    live,
    toReview,
    earlier: ended.filter((run) => !awaitsReview(run)).sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0)),
  };
}
