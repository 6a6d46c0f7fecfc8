import { GitMerge } from 'lucide-react';
import { Page, PageHeader } from '../../components/layout.tsx';
import { Empty } from '../../components/states.tsx';
import { LandingLine } from '../../features/changes/landing-line.tsx';
import { brokenCheckOf, useLandings, usePassedOver } from '../../features/changes/landings.ts';
import { lastSegment } from '../../i18n/format.ts';
import { ScriptedBadge } from '../../runs/badges.tsx';
import { useBoard } from '../../state/board.ts';
import { t } from './messages.ts';
import { Outcome } from './outcome.tsx';
import { Planner } from './planner.tsx';

export default function Land({ project }: { project: string }) {
  return (
    <>
      <PageHeader title={t('title')} summary={lastSegment(project)}>
        <ScriptedBadge project={project} />
      </PageHeader>
      <Page narrow>
        <Body project={project} />
      </Page>
    </>
  );
}

function Body({ project }: { project: string }) {
  const [first, ...rest] = useBoard().toReview.filter((run) => run.project === project);
  const landing = useLandings((landings) => landings[project]);
  const isPassedOver = usePassedOver((passedOver) => passedOver[project] === landing?.landingId);
  // One that failed, or whose check is broken, has left the plan as it was.
  const hasOutcome = landing && !landing.failure && !brokenCheckOf(landing);
  if (hasOutcome && (!isPassedOver || !first)) return <Outcome landing={landing} />;
  if (!first) return <Empty icon={GitMerge} title={t('emptyTitle')} hint={t('emptyHint')} />;
  return (
    <>
      {hasOutcome && <LandingLine landing={landing} />}
      <Planner project={project} pending={[first, ...rest]} last={isPassedOver ? undefined : landing} />
    </>
  );
}
