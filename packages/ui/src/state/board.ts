import type { Failure } from '@zsw/core/contract';
import { useMemo } from 'react';
import { create } from 'zustand';
import { follow } from '../host/bridge.ts';
import { NO_RUNS, type RunSet, reduceRuns } from './run-set.ts';
import { type Board, sortBoard } from './sort-board.ts';

export const useBoardStore = create<RunSet & { isLoaded: boolean; failure?: Failure }>(() => ({
  ...NO_RUNS,
  isLoaded: false,
}));

export function followBoard(): void {
  follow(
    { name: 'board' },
    (event) => useBoardStore.setState((set) => ({ ...reduceRuns(set, event), isLoaded: true }), true),
    (failure) => useBoardStore.setState({ failure }),
  );
}

export function useBoard(): Board {
  const runs = useBoardStore((state) => state.runs);
  return useMemo(() => sortBoard([...runs.values()]), [runs]);
}
