import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS = 'textarea, select, input:not([type=checkbox], [type=radio]), [role=dialog], [role=menu]';

/** Handles keys such as `j` or `Mod+enter` anywhere in the window, unless the user is typing or in a dialog. */
export function useKeys(actions: Record<string, (event: KeyboardEvent) => unknown>): void {
  const handle = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[(event.metaKey || event.ctrlKey ? 'Mod+' : '') + event.key.toLowerCase()];
    const rivals = event.key.startsWith('Arrow') ? `${TAKES_KEYS}, [type=radio]` : TAKES_KEYS;
    if (!action || event.altKey || (event.target as Element).closest(rivals)) return;
    event.preventDefault();
    // Each Mod+ key is a command, which would go on to act on whatever takes the place of its subject.
    if (!(event.repeat && (event.metaKey || event.ctrlKey))) action(event);
  });
  useEffect(() => {
    window.addEventListener('keydown', handle);
    return () => window.removeEventListener('keydown', handle);
  }, []);
}
