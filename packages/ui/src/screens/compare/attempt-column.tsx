import type { ApplyPreview, Run } from '@zsw/core/contract';
import { isInCheckout, isLive } from '@zsw/core/contract/status';
import type { ReactNode } from 'react';
import { Badge } from '../../components/badge.tsx';
import { ActionButton, Button } from '../../components/button.tsx';
import { Facts } from '../../components/layout.tsx';
import { Working } from '../../components/working.tsx';
import { CheckFindings, PatchSize, usePreview, Verdict } from '../../features/changes/apply.tsx';
import { WithChanges } from '../../features/changes/changes.tsx';
import { BrokenCheckNote, CheckOutput } from '../../features/changes/checks.tsx';
import { DiffStack } from '../../features/changes/diff-stack.tsx';
import { useLandings } from '../../features/changes/landings.ts';
import { t as tChanges } from '../../features/changes/messages.ts';
import { isOpen } from '../../features/changes/review.ts';
import { PreviewButton } from '../../features/preview/preview.tsx';
import { ProjectFailure } from '../../features/trust/trust.tsx';
import { formatUsage, joinFacts } from '../../i18n/format.ts';
import { FateBadge } from '../../runs/badges.tsx';
import { ResumeButton } from '../../runs/controls.tsx';
import { RunRequests } from '../../runs/request.tsx';
import { Elapsed, StateIcon, StateWord, stateOf } from '../../runs/status.tsx';
import { openRun } from '../../state/route.ts';
import { t } from './messages.ts';
import { pickWinner, undoPick } from './pick.ts';

const MEASURES = {
  smallest: ({ patch }: Run) => patch && patch.added + patch.removed,
  // To the second, as it is shown.
  fastest: ({ launchedAt, endedAt }: Run) => launchedAt && endedAt && Math.floor((endedAt - launchedAt) / 1000),
  cheapest: ({ usage }: Run) => usage.cost,
};

/** Only among attempts that ended well with changes, since giving up is quick and cheap. A tie has no leader. */
function leads(run: Run, attempts: Run[], measure: (run: Run) => number | null): boolean {
  const finishers = attempts.filter(({ status, patch }) => status === 'closed' && patch?.files);
  const beats = (other: Run) => other === run || (measure(run) ?? Number.NaN) < (measure(other) ?? Number.NaN);
  return finishers.length > 1 && finishers.includes(run) && finishers.every(beats);
}

export function AttemptColumn({ run, attempts }: { run: Run; attempts: Run[] }) {
  const preview = usePreview(run);
  const checking = useLandings((landings) => landings[run.id]);
  const results = [preview.data?.check, preview.data?.otherCheck];
  const failed = results.find((result) => result?.passed === false);
  // A check that fails until the task is done is not broken, as an attempt that passes it shows.
  const passesElsewhere = useLandings((landings) =>
    attempts.some(
      ({ id }) => landings[id]?.check?.command === checking?.check?.command && landings[id]?.result?.applied[0],
    ),
  );
  const state = stateOf(run);
  const failure = run.failure ?? checking?.failure;
  const name = t('attempt', { number: attempts.indexOf(run) + 1 });
  const ranked = (rank: keyof typeof MEASURES, value: ReactNode) => (
    <span className="flex items-center gap-2 text-dim">
      {value || '–'}
      {leads(run, attempts, MEASURES[rank]) && <Badge tone="good">{t(rank)}</Badge>}
    </span>
  );
  const checks =
    preview.data && results.some(Boolean) ? (
      <CheckFindings preview={preview.data} />
    ) : (
      <span className="text-dim">{t('notChecked')}</span>
    );

  return (
    <section aria-label={name} className="row-span-2 grid min-w-0 grid-cols-1 grid-rows-subgrid">
      <div className="flex max-h-[45vh] flex-col gap-3 overflow-y-auto p-4">
        <div className="flex items-center gap-2">
          <StateIcon state={state} />
          <h2 className="shrink-0 font-semibold">{name}</h2>
          {state !== 'done' && <StateWord state={state} />}
          <span className="truncate text-dim">{joinFacts(run.engine, run.model)}</span>
        </div>
        <Facts
          facts={[
            [t('checks'), checking?.isRunning ? <Working key="running" text={tChanges('checking')} /> : checks],
            [t('size'), ranked('smallest', run.patch && <PatchSize {...run.patch} />)],
            [t('time'), ranked('fastest', run.launchedAt && <Elapsed run={run} />)],
            [t('cost'), ranked('cheapest', formatUsage(run.usage))],
          ]}
        />
        <div className="flex flex-wrap items-center gap-2">
          <Decision run={run} attempts={attempts} preview={preview.data} />
          {run.status === 'lost' && <ResumeButton run={run} />}
          <Button onClick={() => openRun(run, run.patch ? 'changes' : undefined)}>{t('open')}</Button>
          <PreviewButton run={run} />
        </div>
        {isOpen(run) && (preview.failure || preview.data?.rejection || preview.data?.leftOut[0]) && (
          <Verdict preview={preview} hidesCheck />
        )}
        {failure && <ProjectFailure failure={failure} cwd={run.cwd} />}
        <RunRequests run={run} />
        {failed && !passesElsewhere && <BrokenCheckNote landing={checking} />}
        <CheckOutput text={failed?.output} />
      </div>
      <div className="@container flex min-h-0 flex-col px-1">
        <WithChanges run={run}>
          {(changes) => <DiffStack id={run.id} changes={changes} layout="unified" ticking={false} canComment={false} />}
        </WithChanges>
      </div>
    </section>
  );
}

function Decision({ run, attempts, preview }: { run: Run; attempts: Run[]; preview: ApplyPreview | undefined }) {
  const hasRivalIn = attempts.some((other) => other !== run && isInCheckout(other.patch));
  const isSettled = run.patch?.state === 'applied' || run.patch?.state === 'discarded';
  return (
    <>
      {run.patch?.state === 'applied' ? <Badge tone="good">{t('picked')}</Badge> : <FateBadge run={run} />}
      {isInCheckout(run.patch) && <ActionButton action={() => undoPick(run)}>{t('undo')}</ActionButton>}
      {!isSettled && (
        <ActionButton
          variant="accent"
          title={t('pickHint')}
          disabled={isLive(run.status) || !isOpen(run) || Boolean(preview?.rejection) || hasRivalIn}
          action={() => pickWinner(run, attempts.indexOf(run) + 1, preview)}
        >
          {t('pick')}
        </ActionButton>
      )}
    </>
  );
}
