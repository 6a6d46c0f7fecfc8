import type { Run } from '@zsw/core/contract';
import { useDraft } from '../../state/preferences.ts';

/** A mark is for the work that was read, so it lapses if the agent takes another turn. */
const markOf = ({ id, endedAt }: Run): string => `${id}@${endedAt}`;

/** Those of the pending patches that the user has accepted in the review queue. */
export function useAccepted(pending: Run[]) {
  const [saved, save] = useDraft('accepted patches');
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
