import type { StandingPermission } from '@zsw/core/contract';
import { ActionButton } from '../../components/button.tsx';
import { revealHidden } from '../../components/reveal-hidden.ts';
import { call } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { t } from './messages.ts';

/** Standing permissions of the project at `cwd`, each with the way to take it back. */
export function PermissionList({ cwd, permissions }: { cwd: string; permissions: StandingPermission[] }) {
  if (permissions.length === 0) return null;
  const revoke = (permissionId: string) => () =>
    call('access.revokePermission', { cwd, permissionId }).finally(refreshQueries);
  return (
    <ul aria-label={t('permissions')} className="divide-y rounded-md border">
      {permissions.map(({ id, kind, subject, run }) => (
        <li key={id} className="flex items-center gap-3 px-3 py-1.5">
          <div className="verbatim min-w-0 flex-1">
            <span className="text-dim">{t(`may-${kind}`)}</span> <code className="mono">{revealHidden(subject)}</code>
            <p className="text-dim text-xs/5">{run ? t('forRun', { name: run.slug }) : t('forProject')}</p>
          </div>
          <ActionButton action={revoke(id)}>{t('takeBack')}</ActionButton>
        </li>
      ))}
    </ul>
  );
}
