import type { ActivityLine, Run, TopicEvent } from '@zsw/core/contract';

export interface RunSet {
  runs: ReadonlyMap<string, Run>;
  activity: Readonly<Record<string, ActivityLine[]>>;
  total: number;
}

export const NO_RUNS: RunSet = { runs: new Map(), activity: {}, total: 0 };

/** What did not change keeps its identity, so that its rows are not drawn again. */
export function reduceRuns(set: RunSet | undefined, event: TopicEvent<'board' | 'run'>): RunSet {
  const [before, changes] = 'snapshot' in event ? [NO_RUNS, event.snapshot] : [set ?? NO_RUNS, event.changes];
  const activity = { ...before.activity, ...changes.activity };
  if (changes.runs.length + changes.removed.length === 0) return { runs: before.runs, activity, total: changes.total };

  const runs = new Map(before.runs);
  for (const run of changes.runs) {
    runs.set(run.id, run);
    if (run.status !== 'running') delete activity[run.id];
  }
  for (const id of changes.removed) {
    runs.delete(id);
    delete activity[id];
  }
  return { runs, activity, total: changes.total };
}
