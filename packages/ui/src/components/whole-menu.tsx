import { Menu as BaseMenu } from '@base-ui/react/menu';
import { useEffect, useRef } from 'react';
import { attempt } from '../state/toasts.ts';
import type { MenuProps } from './menu.tsx';

/** `opening` is a copy of the click or key that the plain button got. It decides which item has the focus. */
export default function WholeMenu({ trigger, items, opening }: MenuProps & { opening: Event }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    button.current?.focus();
    button.current?.dispatchEvent(opening);
  }, [opening]);
  return (
    <BaseMenu.Root>
      <BaseMenu.Trigger ref={button} render={trigger} />
      <BaseMenu.Portal>
        <BaseMenu.Positioner sideOffset={4} align="end" className="z-30">
          <BaseMenu.Popup className="popup max-h-(--available-height) min-w-48 max-w-sm overflow-y-auto p-1">
            {items.map(({ label, hint, action }) => (
              <BaseMenu.Item
                key={`${label} ${hint}`}
                onClick={() => attempt(action)}
                className="cursor-default rounded-md px-2 py-1 outline-none data-highlighted:bg-raised"
              >
                {label}
                {hint && <p className="truncate text-dim text-xs">{hint}</p>}
              </BaseMenu.Item>
            ))}
          </BaseMenu.Popup>
        </BaseMenu.Positioner>
      </BaseMenu.Portal>
    </BaseMenu.Root>
  );
}
