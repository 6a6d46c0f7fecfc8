import type { ChangedFile, Changes } from '@zsw/core/contract';
import { useEffect, useEffectEvent } from 'react';
import { useKeys } from '../../components/use-keys.ts';
import { VirtualRows } from '../../components/virtual-list.tsx';
import { FileCard, guessBodyHeight } from './file-card.tsx';
import { t } from './messages.ts';
import { markCurrent, useCurrentIndex, useReview } from './review.ts';
import type { DiffOptions } from './text-diff.tsx';
import { useFileRows } from './use-file-rows.ts';

const CARD_FRAME_HEIGHT = 50;
/** Each card that is drawn asks git for its diff. */
const OVERSCAN = 1;

/** Every file's diff, one under another. */
export function DiffStack({ changes: { from, to, files }, ...options }: DiffOptions & { changes: Changes }) {
  const { id } = options;
  const { scroller, virtualizer } = useFileRows(files, (file) => CARD_FRAME_HEIGHT + guessBodyHeight(file), OVERSCAN);
  const current = useCurrentIndex(id, files);
  const jumps = useReview(id, (review) => review.jumps);
  const showCurrent = useEffectEvent(() => virtualizer.scrollToIndex(current, { align: 'start' }));
  // biome-ignore lint/correctness/useExhaustiveDependencies: `jumps` is the trigger.
  useEffect(() => {
    showCurrent();
  }, [jumps]);

  const scroll = (share: number) => () => scroller.current?.scrollBy({ top: share * scroller.current.clientHeight });
  useKeys({ arrowdown: scroll(0.15), arrowup: scroll(-0.15), pagedown: scroll(0.9), pageup: scroll(-0.9) });

  function followScroll() {
    const { startIndex = current, endIndex = current } = virtualizer.range ?? {};
    if (current < startIndex || current > endIndex) markCurrent(id, files[startIndex] as ChangedFile);
  }

  return (
    <div
      ref={scroller}
      onScrollEnd={followScroll}
      className="min-h-0 flex-1 overflow-y-auto px-3 after:block after:h-1/3"
    >
      <VirtualRows label={t('diffs')} virtualizer={virtualizer}>
        {(index) => <FileCard from={from} to={to} file={files[index] as ChangedFile} {...options} />}
      </VirtualRows>
    </div>
  );
}
