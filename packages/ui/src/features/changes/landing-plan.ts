import type { Collisions, Run } from '@zsw/core/contract';
import { create } from 'zustand';
import { type Loading, useQuery } from '../../host/use-query.ts';
import { navigate } from '../../state/route.ts';
import { forgetLanding, useLandings } from './landings.ts';
import { useCheckoutRevision } from './use-checkout-revision.ts';

interface Plan {
  order: string[];
  /** Whether a patch lands unless the user says otherwise. After a review, only those that were accepted do. */
  takesAll: boolean;
  exceptions: ReadonlySet<string>;
}

const UNTOUCHED: Plan = { order: [], takesAll: true, exceptions: new Set() };
/** By project. Reviewing a patch on the way loses nothing. */
const usePlans = create<Record<string, Plan>>(() => ({}));

/** Opens Land with just these patches ticked, or else with all. */
export function planLanding(project: string, only?: Run[]): void {
  const order = only?.map(({ id }) => id);
  if (order) usePlans.setState({ [project]: { order, takesAll: false, exceptions: new Set(order) } });
  else if (!usePlans.getState()[project]?.takesAll) usePlans.setState({ [project]: UNTOUCHED });
  if (!useLandings.getState()[project]?.isRunning) forgetLanding(project);
  navigate({ name: 'land', project });
}

/** A project's pending patches in the user's order, with new ones last. */
export function usePlan(project: string, pending: Run[]) {
  const plan = usePlans((plans) => plans[project] ?? UNTOUCHED);
  const { order, takesAll, exceptions } = plan;
  const byId = new Map(pending.map((run) => [run.id, run]));
  const runs = [...new Set([...order, ...byId.keys()])].flatMap((id) => byId.get(id) ?? []);
  const change = (changes: Partial<Plan>) => usePlans.setState({ [project]: { ...plan, ...changes } });
  return {
    runs,
    chosen: runs.filter(({ id }) => exceptions.has(id) !== takesAll),
    toggle: ({ id }: Run) => change({ exceptions: exceptions.symmetricDifference(new Set([id])) }),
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
