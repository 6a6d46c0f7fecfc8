import type { PatchSummary, Run } from '@zsw/core/contract';
import { Circle, CircleCheck, CircleDot, ExternalLink, Inbox } from 'lucide-react';
import { useEffect } from 'react';
import { LineCounts } from '../../components/badge.tsx';
import { Button, type ButtonProps } from '../../components/button.tsx';
import { PageHeader } from '../../components/layout.tsx';
import { Pane } from '../../components/pane.tsx';
import { Shortcut } from '../../components/shortcut.tsx';
import { Empty, Spinner } from '../../components/states.tsx';
import { useKeys } from '../../components/use-keys.ts';
import { VirtualList } from '../../components/virtual-list.tsx';
import { acceptPatch, isAccepted, unacceptPatch } from '../../features/changes/accepted.ts';
import { discardPatch } from '../../features/changes/actions.ts';
import ChangesScreen from '../../features/changes/changes.tsx';
import { planLanding } from '../../features/changes/landing-plan.ts';
import { joinFacts, lastSegment } from '../../i18n/format.ts';
import { KindBadge, ScriptedBadge } from '../../runs/badges.tsx';
import { StateWord, stateOf } from '../../runs/status.tsx';
import { useBoard, useBoardStore } from '../../state/board.ts';
import { openRun } from '../../state/route.ts';
import { attempt } from '../../state/toasts.ts';
import { t } from './messages.ts';
import { useQueue } from './queue.ts';

const LIST_WIDTHS = { min: 160, initial: 230, max: 420 };

const keyOf = ({ id }: Run) => id;

export default function Review() {
  const { toReview } = useBoard();
  const isLoaded = useBoardStore(({ isLoaded }) => isLoaded);
  if (toReview.length > 0) return <Queue runs={toReview} />;
  return (
    <>
      <PageHeader title={t('title')} />
      {isLoaded ? <Empty icon={Inbox} title={t('emptyTitle')} hint={t('emptyHint')} /> : <Spinner />}
    </>
  );
}

function Queue({ runs }: { runs: Run[] }) {
  const { index, goTo } = useQueue(runs);
  const accepted = runs.filter(isAccepted);
  const run = runs[index] as Run;
  const landings = [...Map.groupBy(accepted, ({ project }) => project)];
  // Pins what is shown, so that a patch which arrives earlier in the queue does not take its place.
  // biome-ignore lint/correctness/useExhaustiveDependencies: `goTo` is new on each render.
  useEffect(() => goTo(index), [run.id, index]);

  function accept() {
    void attempt(() => (isAccepted(run) ? unacceptPatch(run) : acceptPatch(run)));
    if (!isAccepted(run)) goTo(index + 1);
  }
  function discard() {
    goTo(index + 1);
    void attempt(() => discardPatch(run));
  }
  const next = () => goTo(index + 1);
  const previous = () => goTo(index - 1);
  useKeys({
    n: next,
    p: previous,
    // A key that is held down must not pass judgement on patches that nobody has seen.
    a: ({ repeat }) => repeat || accept(),
    d: ({ repeat }) => repeat || discard(),
    l: () => landings[0] && planLanding(landings[0][0], 'accepted'),
  });

  const position = t('position', { number: index + 1, total: runs.length });
  return (
    <>
      <PageHeader title={t('title')} summary={joinFacts(position, t('acceptedCount', { count: accepted.length }))}>
        <KeyButton keys="P" disabled={index === 0} onClick={previous}>
          {t('previous')}
        </KeyButton>
        <KeyButton keys="N" disabled={index === runs.length - 1} onClick={next}>
          {t('next')}
        </KeyButton>
        <KeyButton
          keys="A"
          variant={isAccepted(run) ? 'plain' : 'accent'}
          onClick={({ detail: clicks }) => clicks < 2 && accept()}
        >
          {t(isAccepted(run) ? 'unaccept' : 'accept')}
        </KeyButton>
      </PageHeader>
      <div className="flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          <Subject run={run} />
          <ChangesScreen run={run} />
          <p className="shrink-0 border-t px-4 py-1 text-right text-dim text-xs/5">
            {run.patch?.accepted === 'part' ? <span className="text-attention">{t('partlyTicked')}</span> : t('keys')}
          </p>
        </div>
        <Pane name="queue" side="right" widths={LIST_WIDTHS} className="max-w-1/3!">
          <VirtualList
            label={t('patches')}
            items={runs}
            rowHeight={30}
            keyOf={keyOf}
            inView={index}
            className="flex-1 p-2"
          >
            {(each, at) => <Entry run={each} isCurrent={at === index} onClick={() => goTo(at)} />}
          </VirtualList>
          <div className="flex flex-col gap-2 border-t p-2 empty:hidden">
            {landings.map(([project, own], order) => (
              <KeyButton
                key={project}
                keys={order === 0 ? 'L' : ''}
                variant="accent"
                onClick={() => planLanding(project, 'accepted')}
              >
                <span className="truncate">{t('land', { count: own.length, project: lastSegment(project) })}</span>
              </KeyButton>
            ))}
          </div>
        </Pane>
      </div>
    </>
  );
}

function KeyButton({ keys, children, ...props }: ButtonProps & { keys: string }) {
  return (
    <Button {...props}>
      {children}
      {keys && <Shortcut keys={keys} />}
    </Button>
  );
}

interface EntryProps {
  run: Run;
  isCurrent: boolean;
  onClick(): void;
}

function Entry({ run, isCurrent, onClick }: EntryProps) {
  const mark = run.patch?.accepted;
  const Mark = mark === 'part' ? CircleDot : CircleCheck;
  return (
    <button type="button" aria-current={isCurrent} className="choice" onClick={onClick}>
      {mark ? (
        <Mark role="img" aria-label={t(mark === 'part' ? 'acceptedInPart' : 'accepted')} className="text-good" />
      ) : (
        <Circle className="text-dim" />
      )}
      <span className="flex-1 truncate">{run.slug}</span>
      <span className="text-xs">
        <LineCounts {...(run.patch as PatchSummary)} />
      </span>
    </button>
  );
}

/** What the patch was meant to do. */
function Subject({ run }: { run: Run }) {
  const state = stateOf(run);
  return (
    <div className="shrink-0 border-b py-2 pr-3 pl-4">
      <div className="flex items-center gap-2">
        <h2 className="truncate font-semibold">{run.slug}</h2>
        <KindBadge run={run} />
        <ScriptedBadge project={run.project} />
        {state !== 'done' && <StateWord state={state} />}
        <span className="flex-1 truncate text-dim">{lastSegment(run.project)}</span>
        <Button variant="quiet" icon={ExternalLink} label={t('open')} onClick={() => openRun(run)} />
      </div>
      <p className="wrap-anywhere line-clamp-2 text-dim">{run.taskPreview}</p>
    </div>
  );
}
