import type { Run } from '@zsw/core/contract';
import { Coffee, Sparkles } from 'lucide-react';
import { Button } from '../../components/button.tsx';
import { Page, PageHeader, Section } from '../../components/layout.tsx';
import { Empty, Failed, Spinner } from '../../components/states.tsx';
import { LandingLines } from '../../features/changes/landing-line.tsx';
import { FirstRun, NoModelNote, SampleButton } from '../../features/first-run/first-run.tsx';
import { joinFacts } from '../../i18n/format.ts';
import { RunRow } from '../../runs/run-row.tsx';
import { stateOf } from '../../runs/status.tsx';
import { useBoard, useBoardStore } from '../../state/board.ts';
import { navigate } from '../../state/route.ts';
import { type Board, runsOf } from '../../state/sort-board.ts';
import { useHasNoModel, useWorkspace } from '../../state/workspace.ts';
import { agentsAmong, LiveRuns } from './live-runs.tsx';
import { t } from './messages.ts';
import { Needs } from './needs.tsx';
import { PauseAll } from './pause-all.tsx';
import { SelectionBar } from './selection-bar.tsx';

const FINISHED_SHOWN = 5;

function summarize(live: Run[]): string {
  const count = (state: string) => live.filter((run) => stateOf(run) === state).length;
  const [running, paused, queued] = [count('running'), count('paused'), count('queued')];
  const waiting = live.length - running - paused - queued;
  return joinFacts(
    running > 0 && t('countRunning', { count: running }),
    waiting > 0 && t('countWaiting', { count: waiting }),
    paused > 0 && t('countPaused', { count: paused }),
    queued > 0 && t('countQueued', { count: queued }),
  );
}

export function Overview() {
  const board = useBoard();
  return (
    <>
      <PageHeader title={t('title')} summary={summarize(board.live)}>
        <PauseAll runs={board.live} />
      </PageHeader>
      <Page>
        <Body board={board} />
      </Page>
      <SelectionBar agents={agentsAmong(board.live)} />
    </>
  );
}

function Body({ board: { needs, live, toReview, earlier } }: { board: Board }) {
  const isLoaded = useBoardStore(({ isLoaded }) => isLoaded);
  const failure = useBoardStore(({ failure }) => failure);
  const hasRuns = useBoardStore(({ total }) => total > 0);
  const hasNoModel = useHasNoModel();
  const knowsModels = useWorkspace(({ catalog }) => Boolean(catalog.data ?? catalog.failure));
  if (failure) return <Failed failure={failure} />;
  if (!isLoaded || !(hasRuns || knowsModels)) return <Spinner />;
  if (!hasRuns) {
    if (hasNoModel) return <FirstRun />;
    return (
      <Empty icon={Sparkles} title={t('emptyTitle')} hint={t('emptyHint')}>
        <Button variant="accent" onClick={() => navigate({ name: 'new-run' })}>
          {t('newRun')}
        </Button>
        <SampleButton />
      </Empty>
    );
  }

  const needy = new Set(needs.flatMap(runsOf));
  const finished = earlier.filter((run) => !needy.has(run)).slice(0, FINISHED_SHOWN);
  return (
    <>
      {hasNoModel && <NoModelNote />}
      <LandingLines />
      {needs.length > 0 && <Needs needs={needs} toReview={toReview} />}
      {live.length > 0 && <LiveRuns runs={live} />}
      {needs.length + live.length === 0 && (
        <div className="flex">
          <Empty icon={Coffee} title={t('calmTitle')} hint={t('calmHint')} />
        </div>
      )}
      {finished.length > 0 && (
        <Section title={t('finished')}>
          <div className="card divide-y overflow-hidden">
            {finished.map((run) => (
              <RunRow key={run.id} run={run} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
