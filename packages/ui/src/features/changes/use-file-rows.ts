import { useVirtualizer } from '@tanstack/react-virtual';
import type { ChangedFile } from '@zsw/core/contract';
import { useCallback, useRef } from 'react';

/** Virtualises files by path, so that one that appears while the agent works disturbs no other. */
export function useFileRows(files: ChangedFile[], guessHeight: (file: ChangedFile) => number, overscan: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => guessHeight(files[index] as ChangedFile),
    getItemKey: useCallback((index: number) => files[index]?.path ?? index, [files]),
    overscan,
  });
  return { scroller, virtualizer };
}
