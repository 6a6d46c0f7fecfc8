import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { memo, type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from 'react';

interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  /** A guess: rows are measured once drawn. */
  rowHeight: number;
  /** Without it rows are known by position. It must not change between renders. */
  keyOf?(item: Item): string | number;
  /** The index of a row to bring into view, whenever it changes. */
  inView?: number;
  onNearEnd?(): void;
  className?: string;
  children(item: Item, index: number): ReactNode;
}

interface RowProps {
  item: unknown;
  index: number;
  draw(item: unknown, index: number): ReactNode;
}

/** Scrolling changes none of these, so it draws only the rows that come into view. */
const Row = memo(function Row({ item, index, draw }: RowProps) {
  return draw(item, index);
});

export function VirtualList<Item>({
  label,
  items,
  rowHeight,
  keyOf,
  inView = -1,
  onNearEnd,
  className,
  children,
}: VirtualListProps<Item>) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: useCallback((index: number) => keyOf?.(items[index] as Item) ?? index, [items, keyOf]),
    overscan: 12,
  });

  useEffect(() => {
    if (inView >= 0) virtualizer.scrollToIndex(inView);
  }, [virtualizer, inView]);

  const isNearEnd = virtualizer.getVirtualItems().at(-1)?.index === items.length - 1;
  const reportNearEnd = useEffectEvent(() => onNearEnd?.());
  useEffect(() => {
    if (isNearEnd && items.length > 0) reportNearEnd();
  }, [isNearEnd, items]);

  return (
    <div ref={scroller} tabIndex={0} className={clsx('min-h-0 overflow-y-auto', className)}>
      <VirtualRows label={label} virtualizer={virtualizer}>
        {(index) => <Row item={items[index]} index={index} draw={children} />}
      </VirtualRows>
    </div>
  );
}

interface VirtualRowsProps {
  label: string;
  virtualizer: ReturnType<typeof useVirtualizer<HTMLDivElement, Element>>;
  children(index: number): ReactNode;
}

export function VirtualRows({ label, virtualizer, children }: VirtualRowsProps) {
  return (
    <ul aria-label={label} className="relative" style={{ height: virtualizer.getTotalSize() }}>
      {virtualizer.getVirtualItems().map(({ key, index, start }) => (
        <li
          key={key}
          ref={virtualizer.measureElement}
          data-index={index}
          aria-posinset={index + 1}
          aria-setsize={virtualizer.options.count}
          className="absolute inset-x-0"
          style={{ top: start }}
        >
          {children(index)}
        </li>
      ))}
    </ul>
  );
}
