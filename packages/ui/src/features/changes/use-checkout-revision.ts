import { isInCheckout } from '@zsw/core/contract/status';
import { useBoardStore } from '../../state/board.ts';

/** Changes when zsw is known to have written to a checkout: by an apply from any client, or a run with no worktree. */
export const useCheckoutRevision = (project: string): string =>
  useBoardStore(({ runs }) =>
    [...runs.values()]
      .filter((run) => run.project === project && (isInCheckout(run.patch) || (!run.isolated && run.endedAt)))
      .map(({ id, endedAt, patch }) => id + endedAt + patch?.state)
      .join(),
  );
