import type { ChangedFile, Changes, Run } from '@zsw/core/contract';
import { useEffect } from 'react';
import { call } from '../../host/bridge.ts';
import { attempt } from '../../state/toasts.ts';
import { readReview, unapplied, updateReview } from './review.ts';
import { selectionOf, stillInPatch, ticksOf } from './selection.ts';
import { overallTick, type Ticks, toggleFiles } from './ticks.ts';

// The host keeps a patch's mark, with what was ticked. This keeps the mark and the ticks on the screen alike.

let saving: Promise<unknown> = Promise.resolve();

/** Keys come faster than the host answers. */
function inOrder(work: () => Promise<unknown>): Promise<unknown> {
  const done = saving.then(work);
  saving = done.catch(() => {});
  return done;
}

async function saveMark(id: string): Promise<void> {
  const { shown, ticks } = readReview(id);
  await call('patches.accept', { id, ...(shown && (await selectionOf(id, shown, ticks))) });
}

export const isAccepted = ({ patch }: Run): boolean => Boolean(patch?.accepted);

export const acceptPatch = ({ id }: Run) => inOrder(() => saveMark(id));

export const unacceptPatch = ({ id }: Run) => inOrder(() => call('patches.unaccept', { id }));

/** Whether the user has unticked something, and has not applied the rest since. */
function hasChosen(id: string): boolean {
  const { ticks, isChoiceApplied } = readReview(id);
  return ticks.size > 0 && !isChoiceApplied;
}

export const landsInPart = (run: Run): boolean => run.patch?.accepted === 'part' || hasChosen(run.id);

/** Settles once the host knows what is ticked in each of these. */
export const saveChoices = (runs: Run[]) =>
  inOrder(() => Promise.all(runs.filter(({ id }) => hasChosen(id)).map(({ id }) => saveMark(id))));

export function changeTicks(id: string, change: (ticks: Ticks) => Ticks): void {
  updateReview(id, ({ ticks }) => ({ ticks: change(ticks), isChoiceApplied: false }));
  async function followWithMark() {
    if (!(await call('patches.acceptance', { id }))) return;
    const { shown, ticks } = readReview(id);
    if (overallTick(ticks, unapplied(shown?.files ?? []))) await saveMark(id);
    else await call('patches.unaccept', { id });
  }
  void attempt(() => inOrder(followWithMark));
}

export const tickFiles = (id: string, files: ChangedFile[]): void =>
  changeTicks(id, (ticks) => toggleFiles(ticks, files));

/** Ties the ticks to the changes on the screen, and starts them from the part that was accepted. */
export function useTicksOn({ id, patch }: Run, changes: Changes): void {
  const isPart = patch?.accepted === 'part';
  useEffect(() => {
    updateReview(id, () => ({ shown: changes }));
    const { ticks } = readReview(id);
    if (!isPart && ticks.size === 0) return;
    async function refresh() {
      const part = isPart ? await call('patches.acceptance', { id }) : null;
      const isShown = part?.to === changes.to && (part.paths || part.hunks);
      const fresh = await (isShown ? ticksOf(id, changes, part) : stillInPatch(id, changes, ticks));
      // A tick that the user has changed meanwhile is newer.
      updateReview(id, (review) => (review.ticks === ticks ? { ticks: fresh } : {}));
    }
    void attempt(() => inOrder(refresh));
  }, [id, changes, isPart]);
}
