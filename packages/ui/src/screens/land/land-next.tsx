import { Button } from '../../components/button.tsx';
import { Shortcut } from '../../components/shortcut.tsx';
import { Note } from '../../components/states.tsx';
import { useKeys } from '../../components/use-keys.ts';
import { isAccepted } from '../../features/changes/accepted.ts';
import { planLanding } from '../../features/changes/landing-plan.ts';
import { lastSegment } from '../../i18n/format.ts';
import { useBoard } from '../../state/board.ts';
import { t } from './messages.ts';

/** A review can accept patches of several projects, and each project is landed by itself. */
export function LandNext({ after }: { after: string }) {
  const elsewhere = useBoard().toReview.filter((run) => isAccepted(run) && run.project !== after);
  const [next] = Map.groupBy(elsewhere, ({ project }) => project);
  useKeys({ l: () => next && planLanding(next[0], 'accepted') });
  if (!next) return null;
  const [project, runs] = next;
  return (
    <Note level="info" title={t('acceptedElsewhere', { count: runs.length, project: lastSegment(project) })}>
      <Button variant="accent" onClick={() => planLanding(project, 'accepted')}>
        {t('landNext')} <Shortcut keys="L" />
      </Button>
    </Note>
  );
}
