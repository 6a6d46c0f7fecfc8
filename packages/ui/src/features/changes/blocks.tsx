import { type ReactNode, useEffect, useRef, useState } from 'react';

export const LINE_HEIGHT = 20;
const BLOCK_ROWS = 50;

interface BlocksProps<Row> {
  label: string;
  rows: Row[];
  children(row: Row, index: number): ReactNode;
}

/** Draws only the rows near the viewport. It needs no scroller of its own, so it can sit in a virtual list's item. */
export function Blocks<Row>({ label, rows, children }: BlocksProps<Row>) {
  const starts = Array.from({ length: Math.ceil(rows.length / BLOCK_ROWS) }, (_, block) => block * BLOCK_ROWS);
  return (
    <ul aria-label={label} className="mono">
      {starts.map((start) => (
        <Block key={start} isFirst={start === 0} size={Math.min(BLOCK_ROWS, rows.length - start)}>
          {() => rows.slice(start, start + BLOCK_ROWS).map((row, index) => children(row, start + index))}
        </Block>
      ))}
    </ul>
  );
}

function Block({ isFirst, size, children }: { isFirst: boolean; size: number; children(): ReactNode }) {
  const element = useRef<HTMLLIElement>(null);
  // The height to hold while it is out of sight, and null while it is drawn.
  const [height, setHeight] = useState(isFirst ? null : size * LINE_HEIGHT);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect } = entries.at(-1) as IntersectionObserverEntry;
        setHeight(isIntersecting ? null : boundingClientRect.height);
      },
      { rootMargin: '600px', scrollMargin: '600px' },
    );
    observer.observe(element.current as Element);
    return () => observer.disconnect();
  }, []);
  return (
    <li ref={element} style={{ height: height ?? undefined }}>
      {height === null && children()}
    </li>
  );
}
