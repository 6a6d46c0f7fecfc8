import type { Answer, ApprovalRequest } from '@zsw/core/contract';
import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import { revealHidden } from '../components/reveal-hidden.ts';
import { FailureNote } from '../components/states.tsx';
import { useSubmission } from '../host/use-submission.ts';
import { t } from './messages.ts';

interface AllowAlikeProps {
  request: ApprovalRequest;
  by: 'prefix' | 'folder';
  reply(answer: Answer): Promise<unknown>;
  onClose(): void;
}

/** A lasting yes to more than was asked: a command's prefix or a path's folder, which the user can edit. */
export function AllowAlike({ request, by, reply, onClose }: AllowAlikeProps) {
  const [value, setValue] = useState(request[by] ?? '');
  const [tried, setTried] = useState<'run' | 'project'>('run');
  const submissions = {
    run: useSubmission(() => reply({ decision: 'allow', scope: 'run', [by]: value })),
    project: useSubmission(() => reply({ decision: 'allow', scope: 'project', [by]: value })),
  };
  const allowing = (scope: typeof tried) => ({
    disabled: value.trim() === '',
    'aria-busy': submissions[scope].isPending,
    onClick() {
      setTried(scope);
      void submissions[scope].submit();
    },
  });
  return (
    <Dialog title={t(`allowBy-${by}`)} onClose={onClose}>
      <code className="mono verbatim text-dim">{revealHidden(request.subject)}</code>
      <TextField label={t(by)} hint={t(`hint-${by}`)} value={value} onChange={setValue} />
      <FailureNote failure={submissions[tried].failure} />
      <div className="flex justify-end gap-2">
        <Button {...allowing('project')}>{t('allowProject')}</Button>
        <Button variant="accent" {...allowing('run')}>
          {t('allowRun')}
        </Button>
      </div>
    </Dialog>
  );
}
