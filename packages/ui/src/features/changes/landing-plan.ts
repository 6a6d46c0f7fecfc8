import type { Collisions, Run } from '@zsw/core/contract';
import { create } from 'zustand';
import { type Loading, useQuery } from '../../host/use-query.ts';
import { navigate } from '../../state/route.ts';
import { isAccepted } from './accepted.ts';
import { useLandings, usePassedOver } from './landings.ts';
import { useCheckoutRevision } from './use-checkout-revision.ts';

interface Plan {
  order: string[];
  /** Which patches land unless the user says otherwise. */
  takes: 'all' | 'accepted';
  choices: ReadonlyMap<string, boolean>;
}

const UNTOUCHED: Plan = { order: [], takes: 'all', choices: new Map() };
/** By project. Reviewing a patch on the way loses nothing. */
const usePlans = create<Record<string, Plan>>(() => ({}));

/** Opens Land with these patches ticked. */
export function planLanding(project: string, takes: Plan['takes']): void {
  if (takes === 'accepted' || usePlans.getState()[project]?.takes !== takes) {
    usePlans.setState({ [project]: { ...UNTOUCHED, takes } });
  }
  const last = useLandings.getState()[project];
  if (!last?.isRunning) usePassedOver.setState({ [project]: last?.landingId });
  navigate({ name: 'land', project });
}

/** A project's pending patches in the user's order, with new ones last. */
export function usePlan(project: string, pending: Run[]) {
  // After a reload, a review that has begun still counts.
  const plan: Plan = usePlans((plans) => plans[project]) ?? {
    ...UNTOUCHED,
    takes: pending.some(isAccepted) ? 'accepted' : 'all',
  };
  const { order, takes, choices } = plan;
  const isProposed = (run: Run) => takes === 'all' || isAccepted(run);
  const isChosen = (run: Run) => choices.get(run.id) ?? isProposed(run);
  const byId = new Map([...pending.filter(isProposed), ...pending].map((run) => [run.id, run]));
  const runs = [...new Set([...order, ...byId.keys()])].flatMap((id) => byId.get(id) ?? []);
  const change = (changes: Partial<Plan>) => usePlans.setState({ [project]: { ...plan, ...changes } });
  return {
    runs,
    chosen: runs.filter(isChosen),
    toggle: (run: Run) => change({ choices: new Map(choices).set(run.id, !isChosen(run)) }),
    move(run: Run, to: number) {
      const others = runs.filter((other) => other !== run);
      change({ order: others.toSpliced(to, 0, run).map(({ id }) => id) });
    },
  };
}

export function useCollisions(project: string, runs: Run[]): Loading<Collisions> {
  const ids = runs.map(({ id }) => id);
  const revision = `${runs.map(({ endedAt }) => endedAt)} ${useCheckoutRevision(project)}`;
  return useQuery('patches.collisions', ids.length > 0 ? { ids } : null, revision);
}
