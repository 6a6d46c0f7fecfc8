import { type ComponentProps, cloneElement, type ReactElement, useState } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { toastFailure } from '../state/toasts.ts';
import { onDemand } from './on-demand.tsx';

export interface MenuProps {
  trigger: ReactElement<ComponentProps<'button'>>;
  items: { label: string; hint?: string; action(): unknown }[];
}

const WholeMenu = onDemand(
  () => import('./whole-menu.tsx'),
  ({ trigger }) => trigger,
);

/** Only a button until it is first opened, since a whole menu is slow to load and to draw, and a list has many. */
export function Menu({ trigger, items }: MenuProps) {
  const [opening, setOpening] = useState<Event>();
  if (!opening) {
    return cloneElement(trigger, {
      'aria-haspopup': 'menu',
      'aria-expanded': false,
      onClick: ({ nativeEvent }) => setOpening(new PointerEvent('click', nativeEvent)),
      onKeyDown(event) {
        if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
        event.preventDefault();
        event.stopPropagation();
        setOpening(new KeyboardEvent('keydown', event.nativeEvent));
      },
    });
  }
  const giveUp = (error: unknown): void => {
    toastFailure(error);
    setOpening(undefined);
  };
  return (
    <ErrorBoundary fallback={null} onError={giveUp}>
      <WholeMenu trigger={trigger} items={items} opening={opening} />
    </ErrorBoundary>
  );
}
