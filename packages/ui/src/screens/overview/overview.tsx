import type { Run } from '@zsw/core/contract';
import { Coffee, Sparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../../components/button.tsx';
import { Page, PageHeader, Section } from '../../components/layout.tsx';
import { Empty, Failed, Spinner } from '../../components/states.tsx';
import { joinFacts } from '../../i18n/format.ts';
import { RunRow } from '../../runs/run-row.tsx';
import { stateOf } from '../../runs/status.tsx';
import { useBoard, useBoardStore } from '../../state/board.ts';
import { navigate } from '../../state/route.ts';
import type { Board } from '../../state/sort-board.ts';
import { useHasNoModel, useWorkspace } from '../../state/workspace.ts';
import { FirstRun, NoModelNote, SampleButton } from '../first-run/first-run.tsx';
import { LandHints } from '../land/land-hints.tsx';
import { t } from './messages.ts';
import { NeedRow } from './need-row.tsx';
import { RunCard } from './run-card.tsx';

const NEEDS_AT_FIRST = 8;
const CARDS_AT_FIRST = 36;
const FINISHED_SHOWN = 5;

function summarize(live: Run[]): string {
  const count = (state: string) => live.filter((run) => stateOf(run) === state).length;
  const [running, queued] = [count('running'), count('queued')];
  const waiting = live.length - running - queued;
  return joinFacts(
    running > 0 && t('countRunning', { count: running }),
    waiting > 0 && t('countWaiting', { count: waiting }),
    queued > 0 && t('countQueued', { count: queued }),
  );
}

export function Overview() {
  const board = useBoard();
  return (
    <>
      <PageHeader title={t('title')} summary={summarize(board.live)} />
      <Page>
        <Body board={board} />
      </Page>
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

  const needy = new Set(needs.flatMap((need) => (need.type === 'failure' ? need.runs : need.run)));
  const finished = earlier.filter((run) => !needy.has(run)).slice(0, FINISHED_SHOWN);
  return (
    <>
      {hasNoModel && <NoModelNote />}
      {needs.length > 0 && (
        <Section title={t('needsYou')}>
          <Batched items={needs} size={NEEDS_AT_FIRST} className="card divide-y">
            {(need) => <NeedRow key={need.key} need={need} />}
          </Batched>
          <LandHints toReview={toReview} />
        </Section>
      )}
      {live.length > 0 && (
        <Section title={t('running')}>
          <Batched
            items={live}
            size={CARDS_AT_FIRST}
            className="grid grid-cols-[repeat(auto-fill,minmax(290px,1fr))] gap-3"
          >
            {(run) => <RunCard key={run.id} run={run} />}
          </Batched>
        </Section>
      )}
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

interface BatchedProps<Item> {
  items: Item[];
  size: number;
  className: string;
  children(item: Item): ReactNode;
}

/** Shows a long list a part at a time, so that it does not push the next section out of sight. */
function Batched<Item>({ items, size, className, children }: BatchedProps<Item>) {
  const [shown, setShown] = useState(size);
  return (
    <>
      <ul className={className}>{items.slice(0, shown).map(children)}</ul>
      {items.length > shown && (
        <Button variant="quiet" className="self-start" onClick={() => setShown(shown * 4)}>
          {t('showMore', { count: Math.min(items.length, shown * 4) - shown })}
        </Button>
      )}
    </>
  );
}
