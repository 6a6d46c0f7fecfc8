import { Dialog } from '../components/dialog.tsx';
import { Shortcut } from '../components/shortcut.tsx';
import { SCREENS } from './commands.ts';
import { t } from './messages.ts';

const SHORTCUTS = [
  ['palette', 'Mod+K'],
  ...SCREENS.map(({ name, key }) => [name, `Mod+${key}`] as const),
  ['startRun', 'Mod+Enter'],
  ['sendMessage', 'Enter'],
  ['newLine', 'Shift+Enter'],
  ['nextFile', 'J / K'],
  ['scrollDiff', '↓ / ↑'],
  ['tickFile', 'X'],
  ['foldFile', 'O'],
  ['applyPatch', 'Mod+Enter'],
  ['nextPatch', 'N / P'],
  ['acceptPatch', 'A'],
  ['discardPatch', 'D'],
  ['landAccepted', 'L'],
  ['landPatches', 'Mod+Enter'],
  ['previewHit', '↓ / ↑'],
  ['reachUndo', 'F6'],
  ['shortcuts', '?'],
] as const;

export function Shortcuts({ onClose }: { onClose(): void }) {
  return (
    <Dialog title={t('shortcuts')} onClose={onClose}>
      <ul className="divide-y">
        {SHORTCUTS.map(([name, keys]) => (
          <li key={name} className="flex justify-between py-1.5">
            {t(name)}
            <Shortcut keys={keys} />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
