import { Command } from 'cmdk';
import { Keyboard, Workflow } from 'lucide-react';
import { useState } from 'react';
import { Dialog } from '../components/dialog.tsx';
import { Shortcut } from '../components/shortcut.tsx';
import { ScriptedBadge } from '../runs/badges.tsx';
import { StateIcon, stateOf } from '../runs/status.tsx';
import { useBoard } from '../state/board.ts';
import { runCommand, SCREENS } from './commands.ts';
import { t } from './messages.ts';
import { SlashCommands } from './slash-commands.tsx';

const ITEM = 'flex h-8 items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-raised';
/** Older runs are found in History. */
const MAX_RUNS = 200;

export function Palette({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState('');
  const isSlash = typed.startsWith('/');
  return (
    <Dialog title={t('palette')} bare onClose={onClose}>
      <Command label={t('palette')} vimBindings={false} loop shouldFilter={!isSlash}>
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          placeholder={t('palettePlaceholder')}
          className="h-11 w-full border-b px-4 text-sm outline-none"
        />
        <Command.List className="max-h-96 scroll-py-1.5 overflow-y-auto p-1.5">
          {isSlash ? (
            <SlashCommands typed={typed} onType={setTyped} className={ITEM} />
          ) : (
            <Places onSlash={() => setTyped('/')} />
          )}
        </Command.List>
      </Command>
    </Dialog>
  );
}

function Places({ onSlash }: { onSlash(): void }) {
  const { live, toReview, earlier } = useBoard();
  return (
    <>
      <Command.Empty className="p-6 text-center text-dim">{t('nothingFound')}</Command.Empty>
      {SCREENS.map(({ name, icon: Icon, key }) => (
        <Command.Item key={name} value={t(name)} className={ITEM} onSelect={() => runCommand({ name })}>
          <Icon className="text-dim" />
          <span className="flex-1">{t(name)}</span>
          <Shortcut keys={`Mod+${key}`} />
        </Command.Item>
      ))}
      <Command.Item value={t('startWorkflow')} className={ITEM} onSelect={onSlash}>
        <Workflow className="text-dim" />
        <span className="flex-1">{t('startWorkflow')}</span>
        <Shortcut keys="/" />
      </Command.Item>
      <Command.Item value={t('shortcuts')} className={ITEM} onSelect={() => runCommand({ name: 'shortcuts' })}>
        <Keyboard className="text-dim" />
        <span className="flex-1">{t('shortcuts')}</span>
        <Shortcut keys="?" />
      </Command.Item>
      {[...live, ...toReview, ...earlier].slice(0, MAX_RUNS).map((run) => (
        <Command.Item
          key={run.id}
          value={`${run.slug} ${run.id}`}
          className={ITEM}
          onSelect={() => runCommand({ name: 'run', id: run.id })}
        >
          <StateIcon state={stateOf(run)} />
          <span className="truncate">{run.slug}</span>
          <ScriptedBadge project={run.project} />
          <span className="flex-1 truncate text-dim">{run.taskPreview}</span>
        </Command.Item>
      ))}
    </>
  );
}
