import type { ChangedFile, Changes, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { Ellipsis, GitBranch } from 'lucide-react';
import { useRef, useState } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { Finding } from '../../components/finding.tsx';
import { Menu } from '../../components/menu.tsx';
import { useKeys } from '../../components/use-keys.ts';
import { Working } from '../../components/working.tsx';
import { openComparison } from '../../state/route.ts';
import { applyPatch, assertStillChecked, discardPatch, restorePatch, savePatch, undoPatch } from './actions.ts';
import { canRedo, RedoButton, usePreview, Verdict } from './apply.tsx';
import { BranchDialog } from './branch-dialog.tsx';
import { CheckPanel, useCheckCommand } from './checks.tsx';
import { showLanding, useLandings } from './landings.ts';
import { t } from './messages.ts';
import { unapplied, useReview } from './review.ts';
import { selectionOf } from './selection.ts';
import { fileTick, overallTick, type Ticks } from './ticks.ts';

function applyLabel(ticks: Ticks, files: ChangedFile[]): string {
  if (overallTick(ticks, files) !== 'mixed') return t('apply');
  const states = files.map(({ path }) => fileTick(ticks, path));
  if (states.includes('mixed')) return t('applyTicked');
  return t('applyFiles', { ticked: states.filter(Boolean).length, total: files.length });
}

function MoreMenu({ run }: { run: Run }) {
  const group = run.kind === 'agent' && run.attemptGroup;
  const items = [
    { label: t('save'), action: () => savePatch(run) },
    ...(group ? [{ label: t('compare'), action: () => openComparison(group) }] : []),
  ];
  return <Menu trigger={<Button variant="quiet" icon={Ellipsis} label={t('more')} />} items={items} />;
}

export function ChangesBar({ run, changes }: { run: Run; changes: Changes }) {
  const preview = usePreview(run);
  const check = useCheckCommand(run.project, preview.data);
  const isChecking = useLandings((landings) => landings[run.id]?.isRunning ?? false);
  const isInLanding = useLandings(({ [run.project]: last }) => !last?.failure && last?.ids.includes(run.id));
  const ticks = useReview(run.id, (review) => review.ticks);
  const [showsChecks, setShowsChecks] = useState(false);
  const [isCommitting, setCommitting] = useState(false);
  const applyButton = useRef<HTMLButtonElement>(null);
  useKeys({ 'Mod+enter': () => applyButton.current?.click() });

  const state = isLive(run.status) ? 'live' : run.patch?.state;
  const files = unapplied(changes.files);
  const tick = overallTick(ticks, files);
  // Without the files that conflict, the rest may well apply.
  const obstacle = tick === true ? preview.data?.rejection : null;
  const select = () => selectionOf(run.id, changes, ticks);
  async function apply() {
    if (tick === true) await assertStillChecked(run, preview.data);
    await applyPatch(run, await select());
  }

  return (
    <>
      <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-4 gap-y-1.5 border-b py-2 pr-3 pl-4">
        {state === 'live' && <Working text={t('stillWorking')} />}
        {isChecking && <Working text={t('checking')} />}
        {state === 'pending' && <Verdict preview={preview} hidesCheck={isChecking || tick !== true} />}
        {state === 'applied' && <Finding isGood text={t('applied')} />}
        {state === 'discarded' && <span className="text-dim">{t('discarded')}</span>}
        <div className="ml-auto flex flex-wrap justify-end gap-2">
          {state !== 'live' && <MoreMenu run={run} />}
          {isInLanding && <Button onClick={() => showLanding(run.project)}>{t('showLanding')}</Button>}
          {preview.data?.canUndo && <ActionButton action={() => undoPatch(run)}>{t('undo')}</ActionButton>}
          {state === 'discarded' && <ActionButton action={() => restorePatch(run)}>{t('restore')}</ActionButton>}
          {state === 'pending' && (
            <>
              <Button aria-expanded={showsChecks} onClick={() => setShowsChecks(!showsChecks)}>
                {t('checks')}
              </Button>
              <ActionButton action={() => discardPatch(run)}>{t('discard')}</ActionButton>
              <Button icon={GitBranch} label={t('commit')} disabled={!tick} onClick={() => setCommitting(true)}>
                <span className="@max-xl:hidden">{t('commit')}</span>
              </Button>
              {canRedo(run, obstacle) ? (
                <RedoButton run={run} variant="primary" />
              ) : (
                <ActionButton ref={applyButton} variant="primary" disabled={!tick || Boolean(obstacle)} action={apply}>
                  {applyLabel(ticks, files)}
                </ActionButton>
              )}
            </>
          )}
        </div>
      </div>
      {showsChecks && state === 'pending' && <CheckPanel run={run} check={check} preview={preview.data} />}
      {isCommitting && <BranchDialog run={run} select={select} onClose={() => setCommitting(false)} />}
    </>
  );
}
