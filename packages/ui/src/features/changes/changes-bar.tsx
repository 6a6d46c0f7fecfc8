import type { ChangedFile, Changes, PatchSummary, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { Ellipsis, GitBranch } from 'lucide-react';
import { useRef, useState } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { Finding } from '../../components/finding.tsx';
import { Menu } from '../../components/menu.tsx';
import { useKeys } from '../../components/use-keys.ts';
import { Working } from '../../components/working.tsx';
import { openComparison } from '../../state/route.ts';
import {
  applyPatch,
  assertStillChecked,
  discardPatch,
  nameSome,
  restorePatch,
  savePatch,
  undoPatch,
} from './actions.ts';
import { canRedo, type Preview, RedoButton, Verdict } from './apply.tsx';
import { BranchDialog } from './branch-dialog.tsx';
import { CheckPanel, useCheckCommand } from './checks.tsx';
import { showLanding, useLandings } from './landings.ts';
import { t } from './messages.ts';
import { isOpen, unapplied, useReview } from './review.ts';
import { selectionOf } from './selection.ts';
import { fileTick, isWhole, overallTick, type Ticks } from './ticks.ts';

function applyLabel(ticks: Ticks, files: ChangedFile[]): string {
  const states = files.map((file) => fileTick(ticks, file));
  if (overallTick(ticks, files) !== 'mixed') return t('apply');
  if (states.includes('mixed')) return t('applyTicked');
  return t('applyFiles', { ticked: states.filter(Boolean).length, total: files.length });
}

/** Where the patch is: in the checkout, wholly or in part, on a branch, or set aside. */
function Standing({ patch, files }: { patch: PatchSummary; files: ChangedFile[] }) {
  const { state, partlyApplied, branch } = patch;
  if (state === 'applied') return <Finding isGood text={t('applied')} />;
  if (state === 'discarded') {
    const staying = files.filter(({ applied }) => applied).map(({ path }) => path);
    const key = !partlyApplied ? 'discarded' : staying.length > 0 ? 'restDiscardedBut' : 'restDiscarded';
    return <span className="text-dim">{t(key, { files: nameSome(staying) })}</span>;
  }
  // The list of files arrives after the patch's state does.
  const isTakenBack = files.length === patch.files && unapplied(files).length === 0;
  return (
    <>
      {state === 'branched' && <Finding isGood text={t('onBranch', { branch: branch ?? '' })} />}
      {partlyApplied && <span className="text-attention">{t(isTakenBack ? 'takenBack' : 'partlyApplied')}</span>}
    </>
  );
}

function MoreMenu({ run }: { run: Run }) {
  const group = run.kind === 'agent' && run.attemptGroup;
  const items = [
    { label: t('save'), action: () => savePatch(run) },
    ...(group ? [{ label: t('compare'), action: () => openComparison(group) }] : []),
  ];
  return <Menu trigger={<Button variant="quiet" icon={Ellipsis} label={t('more')} />} items={items} />;
}

export function ChangesBar({ run, changes, preview }: { run: Run; changes: Changes; preview: Preview }) {
  const check = useCheckCommand(run.project, preview.data);
  const isChecking = useLandings((landings) => landings[run.id]?.isRunning ?? false);
  const isInLanding = useLandings(({ [run.project]: last }) => !last?.failure && last?.ids.includes(run.id));
  const ticks = useReview(run.id, (review) => review.ticks);
  const [showsChecks, setShowsChecks] = useState(false);
  const [isCommitting, setCommitting] = useState(false);
  const applyButton = useRef<HTMLButtonElement>(null);
  useKeys({ 'Mod+enter': () => applyButton.current?.click() });

  const state = isLive(run.status) ? 'live' : run.patch?.state;
  const canAct = state !== 'live' && isOpen(run);
  const files = unapplied(changes.files);
  const takesAll = isWhole(ticks, files);
  const tick = overallTick(ticks, files);
  // Without the files that conflict, the rest may well apply.
  const obstacle = takesAll ? preview.data?.rejection : null;
  const select = () => selectionOf(run.id, changes, ticks);
  async function apply() {
    if (takesAll) await assertStillChecked(run, preview.data);
    await applyPatch(run, await select());
  }

  return (
    <>
      <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-4 gap-y-1.5 border-b py-2 pr-3 pl-4">
        {state === 'live' && <Working text={t('stillWorking')} />}
        {isChecking && <Working text={t('checking')} />}
        {state !== 'live' && run.patch && <Standing patch={run.patch} files={changes.files} />}
        {canAct && <Verdict preview={preview} hidesCheck={isChecking || !takesAll} ticks={ticks} />}
        <div className="ml-auto flex flex-wrap justify-end gap-2">
          {state !== 'live' && <MoreMenu run={run} />}
          {isInLanding && <Button onClick={() => showLanding(run.project)}>{t('showLanding')}</Button>}
          {preview.data?.canUndo && <ActionButton action={() => undoPatch(run)}>{t('undo')}</ActionButton>}
          {state === 'discarded' && <ActionButton action={() => restorePatch(run)}>{t('restore')}</ActionButton>}
          {canAct && (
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
      {showsChecks && canAct && <CheckPanel run={run} check={check} preview={preview.data} />}
      {isCommitting && <BranchDialog run={run} select={select} onClose={() => setCommitting(false)} />}
    </>
  );
}
