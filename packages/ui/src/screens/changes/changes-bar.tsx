import type { Changes, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { ActionButton } from '../../components/button.tsx';
import { call } from '../../host/bridge.ts';
import { discardPatch, restorePatch, undoPatch } from './actions.ts';
import { ApplyButton, Finding, PatchSize, usePreview, Verdict } from './apply.tsx';
import { t } from './messages.ts';

export function ChangesBar({ run, changes: { files, to } }: { run: Run; changes: Changes }) {
  const preview = usePreview(run);
  const state = isLive(run.status) ? 'live' : run.patch?.state;
  const sum = (field: 'added' | 'removed') => files.reduce((total, file) => total + file[field], 0);
  const canRedo = run.kind === 'agent' && preview.data?.rejection?.reason === 'conflict';

  return (
    <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-4 gap-y-1 border-b px-5 py-2">
      <PatchSize files={files.length} added={sum('added')} removed={sum('removed')} />
      {state === 'live' && <span className="text-dim">{t('stillWorking')}</span>}
      {state === 'pending' && <Verdict preview={preview} />}
      {state === 'applied' && <Finding isGood text={t('applied')} />}
      {state === 'discarded' && <span className="text-dim">{t('discarded')}</span>}
      <div className="ml-auto flex gap-2">
        {preview.data?.canUndo && <ActionButton action={() => undoPatch(run)}>{t('undo')}</ActionButton>}
        {state === 'discarded' && <ActionButton action={() => restorePatch(run)}>{t('restore')}</ActionButton>}
        {state === 'pending' && (
          <>
            <ActionButton action={() => discardPatch(run)}>{t('discard')}</ActionButton>
            {canRedo ? (
              <ActionButton variant="primary" action={() => call('patches.redo', { id: run.id })}>
                {t('redo')}
              </ActionButton>
            ) : (
              <ApplyButton run={run} preview={preview} version={to} variant="primary" />
            )}
          </>
        )}
      </div>
    </div>
  );
}
