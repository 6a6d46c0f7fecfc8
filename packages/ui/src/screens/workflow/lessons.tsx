import type { Run, WorkflowRun } from '@zsw/core/contract';
import { Button } from '../../components/button.tsx';
import { PathActions } from '../../components/path.tsx';
import { Note } from '../../components/states.tsx';
import type { Tab } from '../../components/tabs.tsx';
import { changesTab } from '../../features/run-view/shared-tabs.tsx';
import { t } from './messages.ts';

/** The patch of the agent that wrote the lessons, reviewed and applied like any other. */
export function lessonsTab(holder: Run | undefined): Tab | false {
  const changes = holder && changesTab(holder);
  return changes ? { ...changes, name: 'lessons', label: t('lessons') } : false;
}

interface LessonsNoteProps {
  run: WorkflowRun;
  holder: Run | undefined;
  onReview(): void;
}

export function LessonsNote({ run, holder, onReview }: LessonsNoteProps) {
  const file = run.package?.lessons?.file;
  if (!file || (holder && holder.patch?.state !== 'pending')) return null;
  return (
    <div className="px-5 pt-3 pb-1">
      <Note level="info" title={t('lessonsProposed')} hint={holder ? undefined : t('lessonsFile', { file })}>
        {holder ? (
          <Button variant="accent" onClick={onReview}>
            {t('reviewLessons')}
          </Button>
        ) : (
          <PathActions path={file} />
        )}
      </Note>
    </div>
  );
}
