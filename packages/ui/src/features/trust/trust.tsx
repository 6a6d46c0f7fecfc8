import type { Failure, TrustReport } from '@zsw/core/contract';
import { useState } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { revealHidden } from '../../components/reveal-hidden.ts';
import { Loaded, Note } from '../../components/states.tsx';
import { call } from '../../host/bridge.ts';
import { refreshQueries, useQuery } from '../../host/use-query.ts';
import { describeFailure } from '../../i18n/host-wording.ts';
import { t } from './messages.ts';
import { PermissionList } from './permissions.tsx';

/** A failure in `cwd`. Where trusting the project would mend it, the way to do so is beside it. */
export function ProjectFailure({ failure, cwd }: { failure: Failure; cwd: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <Note level={failure.code === 'interrupted' ? 'warning' : 'error'} {...describeFailure(failure)}>
      {failure.code === 'not_trusted' && <Button onClick={() => setOpen(true)}>{t('reviewTrust')}</Button>}
      {isOpen && (
        <Dialog title={t('trust')} onClose={() => setOpen(false)}>
          <Trust cwd={cwd} />
        </Dialog>
      )}
    </Note>
  );
}

export function Trust({ cwd }: { cwd: string }) {
  return <Loaded from={useQuery('access.inspect', { cwd })}>{(report) => <Report {...report} />}</Loaded>;
}

function Report({ project, state, allows }: TrustReport) {
  const change = (name: 'access.trust' | 'access.revoke') => () => call(name, { cwd: project }).finally(refreshQueries);
  const permissions = useQuery('access.permissions', { cwd: project }).data ?? [];
  return (
    <>
      <div className="wrap-anywhere">
        <p className="mono">{project}</p>
        <p className="text-dim">{t(`trust-${state}`)}</p>
      </div>
      {allows.length > 0 && (
        <ul className="divide-y rounded-md border">
          {allows.map(({ kind, subject }) => (
            <li key={kind + subject} className="flex gap-3 px-3 py-1.5">
              <span className="w-28 shrink-0 text-dim">{t(`allows-${kind}`)}</span>
              <code className="mono verbatim">{revealHidden(subject)}</code>
            </li>
          ))}
        </ul>
      )}
      <PermissionList cwd={project} permissions={permissions} />
      <div className="flex justify-end gap-2">
        {(state !== 'untrusted' || permissions.length > 0) && (
          <ActionButton action={change('access.revoke')}>{t('revoke')}</ActionButton>
        )}
        {state !== 'trusted' && <ActionButton action={change('access.trust')}>{t('trustProject')}</ActionButton>}
      </div>
    </>
  );
}
