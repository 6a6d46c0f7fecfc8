import type { Run } from '@zsw/core/contract';
import { readDraft, setDraft, useDraft } from '../../state/preferences.ts';

const MARKS = 'accepted patches';

/** A mark is for the work that was read, so it lapses if the agent takes another turn. */
const markOf = ({ id, endedAt }: Run): string => `${id}@${endedAt}`;

/** Those of the pending patches that the user has accepted in the review queue. */
export function useAccepted(pending: Run[]) {
  const [saved, save] = useDraft(MARKS);
  const marks = new Set(saved.split(' '));
  const accepted = pending.filter((run) => marks.has(markOf(run)));
  return {
    accepted,
    toggleAccepted(run: Run) {
      const next = accepted.includes(run) ? accepted.filter((other) => other !== run) : [...accepted, run];
      save(next.map(markOf).join(' '));
    },
  };
}

export function unaccept(runs: Run[]): void {
  const dropped = new Set(runs.map(markOf));
  setDraft(
    MARKS,
    readDraft(MARKS)
      ?.split(' ')
      .filter((mark) => !dropped.has(mark))
      .join(' '),
  );
}
