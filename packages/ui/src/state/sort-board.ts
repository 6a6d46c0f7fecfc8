import type { AgentRun, ApprovalRequest, Run } from '@zsw/core/contract';
import { isInCheckout, isLive, partlyFailed } from '@zsw/core/contract/status';

/** The attempts at one task, once all have ended and until one is picked. `run` is the first. */
export interface Contest {
  type: 'attempts';
  key: string;
  group: string;
  run: Run;
  runs: Run[];
}

export type Need = { key: string; run: Run } & (
  | { type: 'request'; request: ApprovalRequest }
  | { type: 'budget' | 'patch' }
  | { type: 'interrupted'; runs: Run[] }
  /** `runs` all failed in the same way; `run` is the first. `held` wait for the same login, and would fail too. */
  | { type: 'failure'; runs: Run[]; held: Run[] }
  | Contest
);

export interface Board {
  /** The most pressing first. */
  needs: Need[];
  /** Leaves out those that a failure holds. */
  live: Run[];
  /** Leaves out attempts, which are reviewed together. */
  toReview: Run[];
  contests: Contest[];
  /** Newest first. */
  earlier: Run[];
}

export const runsOf = (need: Need): Run[] =>
  'runs' in need ? [...need.runs, ...('held' in need ? need.held : [])] : [need.run];

const hasFailed = (run: Run): boolean => run.status === 'error' || run.status === 'timeout' || partlyFailed(run);

export const awaitsReview = (run: Run): boolean =>
  run.patch?.state === 'pending' && (run.patch.files > 0 || isInCheckout(run.patch));

/** Providers word each refusal anew, with a request id or the like, so a login is known by whose it is. */
const loginOf = ({ engine, model }: Run): string =>
  `login ${engine} ${model?.includes('/') ? model.split('/')[0] : ''}`;

function causeOf(run: Run): string {
  if (run.failure?.code === 'auth_failed') return loginOf(run);
  return run.failure ? `${run.failure.code} ${run.failure.message}` : run.id;
}

/** Of the agents that are queued behind a refused login, one asks for sign-off and the others wait for its answer. */
const awaitsLogin = ({ kind, waitingFor, requests }: Run): boolean =>
  kind === 'agent' && waitingFor === 'answer' && requests.every(({ kind }) => kind === 'sign-off');

function groupFailures(failed: Run[], live: Run[]) {
  const waiting = Map.groupBy(live.filter(awaitsLogin), loginOf);
  return [...Map.groupBy(failed, causeOf)].map(
    ([key, runs]) => ({ type: 'failure', key, run: runs[0] as Run, runs, held: waiting.get(key) ?? [] }) as const,
  );
}

const awaitsResume = ({ status, dismissed }: Run): boolean => status === 'lost' && !dismissed;

/** The key holds the latest interruption, which is news even beside an older one. */
function groupInterrupted(runs: Run[]): Need[] {
  const [run] = runs;
  const latest = runs.reduce((time, { endedAt }) => Math.max(time, endedAt ?? 0), 0);
  return run ? [{ type: 'interrupted', key: `interrupted ${latest}`, run, runs }] : [];
}

/** Each group is in an order that never changes, since attempts are known by their number. */
export function attemptGroups(runs: Run[]): Map<string, Run[]> {
  const attempts = runs.filter((run): run is AgentRun => run.kind === 'agent' && Boolean(run.attemptGroup));
  attempts.sort((a, b) => a.startedAt - b.startedAt || a.id.localeCompare(b.id));
  return Map.groupBy(attempts, ({ attemptGroup }) => attemptGroup as string);
}

const isUndecided = (runs: Run[]): boolean =>
  runs.length > 1 && runs.some(awaitsReview) && !runs.some(({ patch }) => patch?.state === 'applied');

export function sortBoard(unsorted: Run[]): Board {
  const all = unsorted.toSorted((a, b) => a.startedAt - b.startedAt);
  const roots = all.filter((run) => run.parentId === null);
  const live = roots.filter((run) => isLive(run.status));
  const undecided = [...attemptGroups(roots)].filter(([, runs]) => isUndecided(runs));
  const contests = undecided
    .filter(([, runs]) => !runs.some((run) => isLive(run.status) || awaitsResume(run)))
    .map(([group, runs]): Contest => ({ type: 'attempts', key: group, group, run: runs[0] as Run, runs }));
  const rivals = new Set(undecided.flatMap(([, runs]) => runs));
  const contested = new Set(contests.flatMap(({ runs }) => runs));
  const ended = roots.filter((run) => !isLive(run.status) && !contested.has(run));
  const unseen = ended.filter((run) => !run.dismissed);
  const lessons = all.filter((run) => run.kind === 'agent' && run.holdsLessons);
  // A workflow's script may still apply or discard its agents' patches.
  const working = new Set(live.map(({ id }) => id));
  const leftOver = all.filter(({ parentId, isolated }) => parentId && isolated && !working.has(parentId));
  const toReview = [...new Set([...ended, ...lessons, ...leftOver])].filter(
    (run) => awaitsReview(run) && !rivals.has(run),
  );
  const needsOf = (type: 'budget' | 'patch', runs: Run[]): Need[] =>
    runs.map((run) => ({ type, key: `${type} ${run.id}`, run }));
  const requestsOf = (run: Run): Need[] =>
    run.requests.map((request) => ({ type: 'request', key: `${run.id} ${request.id}`, run, request }));
  const overBudget = live.filter((run) => run.waitingFor === 'budget');
  const failures = groupFailures(unseen.filter(hasFailed), live);
  const held = new Set(failures.flatMap(({ held }) => held));

  return {
    needs: [
      ...all.filter((run) => !held.has(run)).flatMap(requestsOf),
      ...needsOf('budget', overBudget),
      ...failures,
      ...groupInterrupted(ended.filter(awaitsResume)),
      ...contests,
      ...needsOf('patch', toReview),
    ],
    live: live.filter((run) => !held.has(run)),
    toReview,
    contests,
    earlier: ended
      .filter((run) => !awaitsReview(run) || rivals.has(run))
      .sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0)),
  };
}
