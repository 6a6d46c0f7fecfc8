import type { ProjectInfo } from '@zsw/core/contract';
import { ActionButton } from '../../components/button.tsx';
import { Switch, TextField } from '../../components/fields.tsx';
import type { Form } from '../../features/run-form/draft.ts';
import { attemptCount } from '../../features/run-form/request.ts';
import { shell } from '../../host/bridge.ts';
import { t } from './messages.ts';

interface PlaceFieldsProps {
  form: Form;
  directory: string;
  project: ProjectInfo | undefined;
  worktree: boolean;
}

export function PlaceFields({ form: { draft, field, toggle }, directory, project, worktree }: PlaceFieldsProps) {
  const setDirectory = field('cwd').onChange;
  const hintWhenOff = project?.isRepository === false ? 'notRepository' : 'worktreeOff';
  const hintWhenOn = draft('base')?.trim() ? 'worktreeFromBase' : 'worktreeOn';
  return (
    <div className="flex flex-col gap-3">
      <TextField label={t('directory')} value={directory} onChange={setDirectory}>
        <ActionButton className="h-8" action={async () => setDirectory((await shell.pickDirectory()) ?? directory)}>
          {t('browse')}
        </ActionButton>
      </TextField>
      <Switch
        label={t('worktree')}
        hint={t(worktree ? hintWhenOn : hintWhenOff)}
        checked={worktree}
        disabled={attemptCount(draft) > 1}
        onChange={toggle('worktree').onChange}
      />
      {worktree && <TextField label={t('base')} placeholder={t('basePlaceholder')} {...field('base')} />}
    </div>
  );
}
