import type { PatchSummary, Run } from '@zsw/core/contract';
import { ChevronDown, GitPullRequestArrow } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { Menu } from '../../components/menu.tsx';
import { ApplyButton, PatchSize, usePreview, Verdict } from '../../features/changes/apply.tsx';
import { call } from '../../host/bridge.ts';
import { joinFacts, lastSegment } from '../../i18n/format.ts';
import { describeFailure } from '../../i18n/host-wording.ts';
import { ScriptedBadge } from '../../runs/badges.tsx';
import { describeContest } from '../../runs/contest.tsx';
import { resumeRuns } from '../../runs/controls.tsx';
import { Request } from '../../runs/request.tsx';
import { awaitsRelease, StateIcon, StateWord, stateName, stateOf } from '../../runs/status.tsx';
import { useBoardStore } from '../../state/board.ts';
import { navigate, openComparison, openRun } from '../../state/route.ts';
import { type Need, runsOf } from '../../state/sort-board.ts';
import { toast } from '../../state/toasts.ts';
import { useIsSample } from '../../state/workspace.ts';
import { t } from './messages.ts';

export function NeedRow({ need, showsProject }: { need: Need; showsProject: boolean }) {
  const { run } = need;
  const parent = useBoardStore(({ runs }) => runs.get(run.parentId ?? ''));
  const open = () => (need.type === 'attempts' ? openComparison(need.group) : openRun(run));
  const runs = need.type === 'attempts' ? [run] : runsOf(need);
  // The sample's badge takes the room of its name.
  const isSample = useIsSample(run.project);
  const projects =
    showsProject && !isSample && [...new Set(runs.map(({ project }) => lastSegment(project)))].join(', ');
  return (
    <li aria-label={run.slug} className="flex items-start gap-3 px-3 py-2">
      <div className="flex h-7 w-1/4 min-w-48 max-w-72 shrink-0 items-center gap-2">
        {need.type === 'patch' || need.type === 'attempts' ? (
          <GitPullRequestArrow className="text-good" />
        ) : (
          <StateIcon state={stateOf(run)} />
        )}
        <button type="button" className="max-w-3/4 shrink-0 truncate font-semibold hover:underline" onClick={open}>
          {runs.length > 1 ? t('sameFailure', { count: runs.length }) : run.slug}
        </button>
        <span className="flex-1 truncate text-dim empty:hidden">
          {joinFacts(parent?.slug, projects || (runs.length > 1 && runs.map(({ slug }) => slug).join(', ')))}
        </span>
        <ScriptedBadge project={run.project} />
      </div>
      <NeedBody need={need} />
    </li>
  );
}

function NeedBody({ need }: { need: Need }) {
  const { run } = need;
  switch (need.type) {
    case 'request':
      return <Request run={run} request={need.request} />;
    case 'failure':
      return <FailureBody run={run} runs={need.runs} held={need.held} />;
    case 'patch':
      return <PatchBody run={run} />;
    case 'attempts':
      return (
        <Line text={describeContest(need)}>
          <Button variant="accent" onClick={() => openComparison(need.group)}>
            {t('compare')}
          </Button>
        </Line>
      );
    case 'budget':
      return (
        <Line text={t(awaitsRelease(run) ? 'tried' : 'atLimit')}>
          <Button variant="accent" onClick={() => openRun(run)}>
            {t(awaitsRelease(run) ? 'review' : 'raiseLimits')}
          </Button>
        </Line>
      );
    case 'interrupted':
      return (
        <Line text={t('interrupted', { count: need.runs.length })}>
          <DismissButton runs={need.runs} />
          {need.runs.length > 1 && <OpenMenu runs={need.runs} />}
          <ActionButton variant="accent" action={() => resumeRuns(need.runs)}>
            {t(need.runs.length > 1 ? 'resumeAll' : 'resume')}
          </ActionButton>
        </Line>
      );
  }
}

function Line({ text, children }: { text: ReactNode; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-1 flex-wrap items-start justify-end gap-x-3">
      <div className="wrap-anywhere min-w-0 flex-1 basis-56 py-1 text-dim">{text}</div>
      <div className="flex gap-2">{children}</div>
    </div>
  );
}

function OpenMenu({ runs }: { runs: Run[] }) {
  return (
    <Menu
      trigger={
        <Button>
          {t('open')} <ChevronDown />
        </Button>
      }
      items={runs.map((run) => ({ label: run.slug, hint: run.id, action: () => openRun(run) }))}
    />
  );
}

/** Agents that a login holds go on to ask for themselves. */
function DismissButton({ runs, held = [] }: { runs: Run[]; held?: Run[] }) {
  const mark = (dismissed: boolean) => Promise.all(runs.map(({ id }) => call('runs.dismiss', { id, dismissed })));
  async function dismiss() {
    await mark(true);
    const title = joinFacts(
      t('dismissed', { count: runs.length }),
      held.length > 0 && t('stillHeld', { count: held.length }),
    );
    toast(title, { label: t('undo'), run: () => mark(false) });
  }
  return <ActionButton action={dismiss}>{t('dismiss')}</ActionButton>;
}

async function tryAgain(failed: Run[], held: Run[]): Promise<void> {
  const answers = held.flatMap(({ id, requests }) =>
    requests.map(({ id: requestId }) =>
      call('access.answer', { id, requestId, answer: { decision: 'allow', scope: 'once' } }),
    ),
  );
  await Promise.all([...answers, resumeRuns(failed)]);
}

function FailureBody({ run, runs, held }: { run: Run; runs: Run[]; held: Run[] }) {
  const cause = run.failure && describeFailure(run.failure);
  const text = (
    <>
      <p className="line-clamp-2 text-bad">{cause?.title ?? stateName(stateOf(run))}</p>
      <p className="line-clamp-2 text-xs/5">{cause?.hint}</p>
      {held.length > 0 && <p className="text-xs/5">{t('held', { count: held.length })}</p>}
    </>
  );
  return (
    <Line text={text}>
      <DismissButton runs={runs} held={held} />
      {runs.length > 1 ? <OpenMenu runs={runs} /> : <Button onClick={() => openRun(run)}>{t('open')}</Button>}
      {run.failure?.code === 'auth_failed' && run.engine === 'pi' && (
        <Button onClick={() => navigate({ name: 'settings' })}>{t('logIn')}</Button>
      )}
      <ActionButton variant="accent" action={() => tryAgain(runs, held)}>
        {t(runs.length + held.length > 1 ? 'resumeAll' : 'resume')}
      </ActionButton>
    </Line>
  );
}

function PatchBody({ run }: { run: Run }) {
  const preview = usePreview(run);
  const state = stateOf(run);
  const text = (
    <div className="flex flex-wrap items-center gap-x-3">
      <PatchSize {...(run.patch as PatchSummary)} />
      {state !== 'done' && state !== 'idle' && <StateWord state={state} />}
      <Verdict preview={preview} />
    </div>
  );
  return (
    <Line text={text}>
      <Button onClick={() => openRun(run, 'changes')}>{t('review')}</Button>
      <ApplyButton run={run} preview={preview} variant="accent" />
    </Line>
  );
}
