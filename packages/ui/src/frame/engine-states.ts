import type { ErrorCode, Run } from '@zsw/core/contract';

export interface EngineState {
  name: string;
  state: 'ready' | 'limited' | 'refused' | 'unavailable';
  /** When the first of the runs that a rate limit holds goes on, or 0 if that is not known. */
  resumesAt: number;
}

const TROUBLES: Partial<Record<ErrorCode, EngineState['state']>> = {
  auth_failed: 'refused',
  engine_probe_failed: 'unavailable',
};

/** What a run shows of its engine. A task that failed or was cancelled shows nothing. */
function signOf({ status, waitingFor, failure, dismissed, usage }: Run): EngineState['state'] | undefined {
  if (failure) return dismissed ? undefined : TROUBLES[failure.code];
  const isAnswered = status === 'running' && !waitingFor && usage.totalTokens > 0;
  return isAnswered || status === 'closed' || status === 'idle' ? 'ready' : undefined;
}

/**
 * Each engine's state, by the latest run that shows it: asking the engines would start all their programs. `usable` is
 * one that is known to have a model. A workflow may mix engines, so one that is rate-limited goes by its own name.
 */
export function engineStates(runs: Run[], usable: string | undefined, now: number): EngineState[] {
  const states = new Map<string, EngineState>();
  const set = (name: string, state: EngineState['state'], resumesAt = 0) =>
    states.set(name, { name, state, resumesAt });
  if (usable) set(usable, 'ready');

  const lastSeen = ({ endedAt, launchedAt }: Run) => endedAt ?? launchedAt ?? 0;
  for (const run of runs.filter(({ kind }) => kind === 'agent').sort((a, b) => lastSeen(a) - lastSeen(b))) {
    const sign = signOf(run);
    if (sign) set(run.engine, sign);
  }
  for (const run of runs) {
    const resumesAt = run.resumesAt && run.resumesAt > now ? run.resumesAt : 0;
    if (run.endedAt !== null || (!resumesAt && run.waitingFor !== 'rate-limit')) continue;
    const name = run.kind === 'agent' ? run.engine : run.slug;
    const known = states.get(name)?.resumesAt;
    set(name, 'limited', known && (!resumesAt || known < resumesAt) ? known : resumesAt);
  }
  return [...states.values()].sort((a, b) => a.name.localeCompare(b.name));
}
