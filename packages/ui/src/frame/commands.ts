import { ChartColumn, History, Inbox, LayoutGrid, Library, Plus, Settings } from 'lucide-react';
import { create } from 'zustand';
import { desktop, shell } from '../host/bridge.ts';
import type { ShellCommand } from '../shell.ts';
import { navigate } from '../state/route.ts';

export const SCREENS = [
  { name: 'new-run', icon: Plus, key: 'N' },
  { name: 'overview', icon: LayoutGrid, key: '1' },
  { name: 'review', icon: Inbox, key: '2' },
  { name: 'history', icon: History, key: '3' },
  { name: 'usage', icon: ChartColumn, key: '4' },
  { name: 'library', icon: Library, key: '5' },
  { name: 'settings', icon: Settings, key: ',' },
] as const;

export const useOverlay = create<{ open: 'palette' | 'shortcuts' | null }>(() => ({ open: null }));

export const closeOverlay = (): void => useOverlay.setState({ open: null });

export function runCommand(command: ShellCommand): void {
  const { name } = command;
  const isOverlay = name === 'palette' || name === 'shortcuts';
  useOverlay.setState({ open: isOverlay ? name : null });
  if (!isOverlay) navigate(name === 'run' ? command : { name });
}

function commandFor({ key, metaKey, ctrlKey, altKey, target }: KeyboardEvent): ShellCommand | undefined {
  if (altKey) return undefined;
  if (shell.platform === 'darwin' ? metaKey : ctrlKey) {
    const pressed = key.toUpperCase();
    const name = pressed === 'K' ? 'palette' : SCREENS.find((screen) => screen.key === pressed)?.name;
    return name && { name };
  }
  const isTyping = (target as Element).matches('input, textarea, select');
  return key === '?' && !isTyping ? { name: 'shortcuts' } : undefined;
}

export function followCommands(): void {
  desktop?.onCommand(runCommand);
  window.addEventListener('keydown', (event) => {
    const command = commandFor(event);
    if (!command) return;
    event.preventDefault();
    runCommand(command);
  });
}
