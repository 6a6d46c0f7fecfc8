import type { Collisions, Run } from '@zsw/core/contract';
import { create } from 'zustand';
import { type Loading, useQuery } from '../../host/use-query.ts';
import { useCheckoutRevision } from '../changes/use-checkout-revision.ts';

interface Plan {
  order: string[];
  leftOut: ReadonlySet<string>;
}

const UNTOUCHED: Plan = { order: [], leftOut: new Set() };
/** By project. Reviewing a patch on the way loses nothing. */
const usePlans = create<Record<string, Plan>>(() => ({}));

/** A project's pending patches in the user's order, with new ones last. */
export function usePlan(project: string, pending: Run[]) {
  const { order, leftOut } = usePlans((plans) => plans[project] ?? UNTOUCHED);
  const byId = new Map(pending.map((run) => [run.id, run]));
  const runs = [...new Set([...order, ...byId.keys()])].flatMap((id) => byId.get(id) ?? []);
  const change = (changes: Partial<Plan>) => usePlans.setState({ [project]: { order, leftOut, ...changes } });
  return {
    runs,
    chosen: runs.filter(({ id }) => !leftOut.has(id)),
    toggle: ({ id }: Run) => change({ leftOut: leftOut.symmetricDifference(new Set([id])) }),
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
