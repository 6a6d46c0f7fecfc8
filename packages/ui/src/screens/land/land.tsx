import { GitMerge } from 'lucide-react';
import { Page, PageHeader } from '../../components/layout.tsx';
import { Empty } from '../../components/states.tsx';
import { useLandings } from '../../features/changes/landings.ts';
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
  if (landing && !landing.failure) return <Outcome project={project} landing={landing} />;
  if (!first) return <Empty icon={GitMerge} title={t('emptyTitle')} hint={t('emptyHint')} />;
  return <Planner project={project} pending={[first, ...rest]} failure={landing?.failure} />;
}
