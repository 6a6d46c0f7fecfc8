import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS = 'textarea, select, input:not([type=checkbox], [type=radio]), [role=dialog], [role=menu]';

/** Handles keys such as `j` or `Mod+enter` anywhere in the window, unless the user is typing or in a dialog. */
export function useKeys(actions: Record<string, () => unknown>): void {
  const handle = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[(event.metaKey || event.ctrlKey ? 'Mod+' : '') + event.key.toLowerCase()];
    if (!action || event.altKey || (event.target as Element).closest(TAKES_KEYS)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener('keydown', handle);
    return () => window.removeEventListener('keydown', handle);
  }, []);
}
