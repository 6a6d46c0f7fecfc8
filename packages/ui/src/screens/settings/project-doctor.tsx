import type { ProjectReport } from '@zsw/core/contract';
import { ActionButton, Button } from '../../components/button.tsx';
import { revealHidden } from '../../components/reveal-hidden.ts';
import { Note } from '../../components/states.tsx';
import { Working } from '../../components/working.tsx';
import { CheckOutput } from '../../features/changes/checks.tsx';
import { ProjectFailure } from '../../features/trust/trust.tsx';
import { call } from '../../host/bridge.ts';
import { refreshQueries, useQuery } from '../../host/use-query.ts';
import { useEndOrNow } from '../../state/clock.ts';
import { toast } from '../../state/toasts.ts';
import { CheckList } from './doctor.tsx';
import { t } from './messages.ts';
import { amendReport, checkProject, useProjectChecks } from './project-check.ts';

/** What `zsw doctor --project` does. */
export function ProjectDoctor({ cwd }: { cwd: string }) {
  const { checkId, report, failure } = useProjectChecks((checks) => checks[cwd]) ?? {};
  return (
    <>
      <div className="flex items-center gap-3">
        <p className="flex-1 text-dim">{t('projectHint')}</p>
        {checkId ? (
          <ActionButton action={() => call('projects.stopCheck', { checkId })}>{t('stop')}</ActionButton>
        ) : (
          <Button onClick={() => checkProject(cwd)}>{t('checkProject')}</Button>
        )}
      </div>
      {checkId && <Progress checkId={checkId} />}
      {failure && <ProjectFailure failure={failure} cwd={cwd} />}
      {report && <Report cwd={cwd} report={report} />}
    </>
  );
}

function Progress({ checkId }: { checkId: string }) {
  const progress = useQuery('projects.checkProgress', { checkId }, useEndOrNow(null)).data;
  return (
    <>
      <Working text={t(`project-${progress?.stage ?? 'preparing'}`)} />
      <CheckOutput text={progress?.output} />
    </>
  );
}

function Report({ cwd, report: { checks, output, denied, proposed } }: { cwd: string; report: ProjectReport }) {
  async function allow(need: ProjectReport['denied'][number]) {
    await call('access.grant', { cwd, ...need }).finally(refreshQueries);
    amendReport(cwd, { denied: denied.filter((each) => each !== need) });
  }

  async function save() {
    const { isTrusted } = await call('projects.saveSettings', { cwd, settings: proposed }).finally(refreshQueries);
    amendReport(cwd, { proposed: {} });
    toast(t(isTrusted ? 'settingsSaved' : 'savedUntrusted'));
  }

  return (
    <>
      <CheckList checks={checks} />
      {checks.some(({ state }) => state === 'failed') && <CheckOutput text={output} />}
      {denied.map((need) => (
        <Note
          key={need.kind + need.subject}
          level="warning"
          title={t(`denied-${need.kind}`, { subject: revealHidden(need.subject) })}
        >
          <ActionButton action={() => allow(need)}>{t('alwaysAllow')}</ActionButton>
        </Note>
      ))}
      {Object.keys(proposed).length > 0 && (
        <div className="flex items-center gap-3 rounded-md border px-3 py-2">
          <div className="min-w-0 flex-1">
            <p className="text-dim">{t('settingsFound')}</p>
            <pre className="mono verbatim">{revealHidden(JSON.stringify(proposed, null, 2))}</pre>
          </div>
          <ActionButton variant="accent" action={save}>
            {t('saveSettings')}
          </ActionButton>
        </div>
      )}
    </>
  );
}
