import clsx from 'clsx';
import { type CSSProperties, type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from 'react';
import { setPreferences, usePreferences } from '../state/preferences.ts';
import { t } from './messages.ts';

const KEY_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

interface PaneProps {
  /** Its width is remembered under this name. */
  name: string;
  side: 'left' | 'right';
  widths: { min: number; initial: number; max: number };
  className?: string;
  children: ReactNode;
}

/** A column at one side of a row, whose inner edge is moved by pointer or arrow keys. */
export function Pane({ name, side, widths: { min, initial, max }, className, children }: PaneProps) {
  const pane = useRef<HTMLDivElement>(null);
  const width = usePreferences(({ panes }) => panes[name] ?? initial);

  function moveEdge(to: (edge: number) => number) {
    const box = (pane.current as HTMLElement).getBoundingClientRect();
    const wanted = side === 'left' ? to(box.right) - box.left : box.right - to(box.left);
    const panes = { ...usePreferences.getState().panes, [name]: Math.round(Math.min(max, Math.max(min, wanted))) };
    setPreferences({ panes });
  }
  function drag({ currentTarget, pointerId, clientX }: PointerEvent) {
    if (currentTarget.hasPointerCapture(pointerId)) moveEdge(() => clientX);
  }
  function nudge({ key }: KeyboardEvent) {
    const step = KEY_STEPS[key];
    if (step) moveEdge((edge) => edge + step);
  }

  return (
    <div
      ref={pane}
      style={{ '--width': `${width}px` } as CSSProperties}
      className={clsx(
        'relative flex w-(--width) max-w-1/2 shrink-0 flex-col',
        side === 'left' ? 'border-r' : 'border-l',
        className,
      )}
    >
      {children}
      <hr
        tabIndex={0}
        aria-label={t('resize')}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={min}
        aria-valuemax={max}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
        className={clsx(
          'absolute top-0 z-10 h-full w-1 cursor-col-resize select-none border-0 transition-colors hover:bg-accent/50',
          side === 'left' ? '-right-0.5' : '-left-0.5',
        )}
      />
    </div>
  );
}
