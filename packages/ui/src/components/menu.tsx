import { Menu as BaseMenu } from '@base-ui/react/menu';
import { type ComponentProps, cloneElement, type ReactElement, useEffect, useRef, useState } from 'react';
import { attempt } from '../state/toasts.ts';

interface MenuProps {
  trigger: ReactElement<ComponentProps<'button'>>;
  items: { label: string; hint?: string; action(): unknown }[];
}

/** Only a button until it is first opened, since a whole menu is slow to draw, and a list has many. */
export function Menu({ trigger, items }: MenuProps) {
  const [opening, setOpening] = useState<Event>();
  if (opening) return <WholeMenu trigger={trigger} items={items} opening={opening} />;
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

/** `opening` is a copy of the click or key that the plain button got. It decides which item has the focus. */
function WholeMenu({ trigger, items, opening }: MenuProps & { opening: Event }) {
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
