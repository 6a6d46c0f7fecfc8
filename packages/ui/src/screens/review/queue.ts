import type { Run } from '@zsw/core/contract';
import { create } from 'zustand';

/** `index` stands in once the patch has left the queue, which makes the one after it current. */
const usePlace = create<{ id: string | null; index: number }>(() => ({ id: null, index: 0 }));

export function useQueue(runs: Run[]) {
  const place = usePlace();
  const found = runs.findIndex(({ id }) => id === place.id);
  return {
    index: found < 0 ? Math.min(place.index, runs.length - 1) : found,
    goTo(index: number) {
      const run = runs[index];
      if (run) usePlace.setState({ id: run.id, index });
    },
  };
}
