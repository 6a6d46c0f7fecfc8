import { useVirtualizer } from '@tanstack/react-virtual';
import type { TranscriptItem, TranscriptPage } from '@zsw/core/contract';
import { ArrowDown, MessageSquareText } from 'lucide-react';
import { memo, useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { Button } from '../../components/button.tsx';
import { Empty, Failed, Spinner } from '../../components/states.tsx';
import { VirtualRows } from '../../components/virtual-list.tsx';
import { call } from '../../host/bridge.ts';
import { useTopic } from '../../host/use-topic.ts';
import { attempt } from '../../state/toasts.ts';
import { t } from './messages.ts';
import { reduceTranscript, withEarlierPage } from './transcript-pages.ts';
import { TranscriptRow } from './transcript-row.tsx';
import { WaitingMessages } from './waiting-messages.tsx';

/** Within this many pixels of the end, the view keeps to the end. */
const FOLLOW_DISTANCE = 32;
const USUAL_ROW_HEIGHT = 56;

interface TranscriptProps {
  id: string;
  label: string;
  isLive: boolean;
}

export const Transcript = memo(function Transcript({ id, label, isLive }: TranscriptProps) {
  const { data: page, failure, update } = useTopic('transcript', id, reduceTranscript);
  if (failure) return <Failed failure={failure} />;
  if (!page) return <Spinner />;

  async function loadEarlier(before: number): Promise<void> {
    const earlier = await call('transcript.read', { id, before });
    // A new snapshot may have replaced the page meanwhile, and joining them would leave a gap.
    update((current) => (current.earlier === before ? withEarlierPage(current, earlier) : current));
  }
  const lastSeen = page.items.findLast(({ type }) => type === 'user');
  return (
    <>
      {page.items.length === 0 ? (
        <Empty icon={MessageSquareText} title={t(isLive ? 'nothingYet' : 'nothingLogged')} />
      ) : (
        <Rows label={label} page={page} loadEarlier={loadEarlier} />
      )}
      <WaitingMessages id={id} revision={`${lastSeen?.seq} ${isLive}`} />
    </>
  );
});

interface RowsProps {
  label: string;
  page: TranscriptPage;
  loadEarlier(before: number): Promise<void>;
}

function Rows({ label, page: { items, earlier }, loadEarlier }: RowsProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const [isAtEnd, setAtEnd] = useState(true);
  // Kept here, because a row is unmounted when it scrolls out of sight.
  const [unfolded, setUnfolded] = useState<ReadonlySet<number>>(new Set());
  const toggle = useCallback((seq: number) => setUnfolded((seqs) => seqs.symmetricDifference(new Set([seq]))), []);

  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_ROW_HEIGHT,
    // Or the first rows would be drawn, and an earlier page read, on the way to the end.
    initialOffset: () => items.length * USUAL_ROW_HEIGHT,
    getItemKey: useCallback((index: number) => (items[index] as TranscriptItem).seq, [items]),
    overscan: 6,
    paddingStart: 14,
    paddingEnd: 14,
    anchorTo: 'end',
    followOnAppend: true,
    scrollEndThreshold: FOLLOW_DISTANCE,
  });
  useLayoutEffect(() => virtualizer.scrollToEnd(), [virtualizer]);

  const isNearStart = virtualizer.getVirtualItems()[0]?.index === 0;
  const load = useEffectEvent((before: number) => attempt(() => loadEarlier(before)));
  useEffect(() => {
    if (isNearStart && earlier !== null) void load(earlier);
  }, [isNearStart, earlier]);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        tabIndex={0}
        className="gutters flex-1 overflow-y-auto contain-strict [overflow-anchor:none]"
        onScroll={({ currentTarget: box }) =>
          setAtEnd(box.scrollHeight - box.scrollTop - box.clientHeight <= FOLLOW_DISTANCE)
        }
      >
        <VirtualRows label={label} virtualizer={virtualizer}>
          {(index) => {
            const item = items[index] as TranscriptItem;
            return <TranscriptRow item={item} isOpen={unfolded.has(item.seq)} onToggle={toggle} />;
          }}
        </VirtualRows>
      </div>
      {!isAtEnd && (
        <Button
          icon={ArrowDown}
          className="absolute bottom-3 self-center shadow-lg"
          onClick={() => virtualizer.scrollToEnd()}
        >
          {t('jumpToEnd')}
        </Button>
      )}
    </div>
  );
}
