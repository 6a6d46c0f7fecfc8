import type { PackageProgress, WorkflowRun } from '@zsw/core/contract';
import { nextStep } from '@zsw/core/contract/next-step';
import { isLive } from '@zsw/core/contract/status';
import { Button } from '../../components/button.tsx';
import { PathActions } from '../../components/path.tsx';
import { canResume } from '../../runs/controls.tsx';
import { phaseName } from '../../runs/phase-meter.tsx';
import { awaitsRelease } from '../../runs/status.tsx';
import { useDetail } from '../../runs/use-detail.ts';
import { t } from './messages.ts';

const isUnderWay = ({ state }: PackageProgress['phases'][number]): boolean =>
  state === 'working' || state === 'checking' || state === 'sign-off';

function currentPhases({ package: own, phases }: WorkflowRun): string {
  const current = own?.phases.length
    ? own.phases.filter(isUnderWay).map(({ name, agent }) => (agent ? `${name} (${agent})` : name))
    : phases.filter(({ total, done, failed }) => done + failed < total).map(({ title }) => phaseName(title));
  return current.join(', ');
}

function describeNext(run: WorkflowRun): string | null {
  if (!isLive(run.status)) return canResume(run) ? t('next-resume') : null;
  if (run.waitingFor === 'resume') return t('next-resume');
  if (run.waitingFor === 'budget') return t(awaitsRelease(run) ? 'next-release' : 'next-raise');
  if (run.package?.phases.length) {
    const { kind, phases } = nextStep(run.package);
    return t(`next-${kind}`, { phases: phases.join(', ') });
  }
  if (run.waitingFor === 'answer') return t('next-answer');
  const upcoming = run.phases[run.phases.findLastIndex(({ total }) => total > 0) + 1];
  return upcoming ? t('next-start', { phases: upcoming.title }) : null;
}

/** Where the run is, what comes next, and where its files go. */
export function Standing({ run, onTab }: { run: WorkflowRun; onTab(name: string): void }) {
  const folder = useDetail(run).data?.runDir;
  const facts = [
    [t('now'), isLive(run.status) && currentPhases(run)],
    [t('next'), describeNext(run)],
  ] as const;
  return (
    <section aria-label={t('standing')} className="-mt-2 flex min-h-7 shrink-0 flex-wrap items-center gap-x-5">
      {facts.map(
        ([label, text]) =>
          text && (
            <p key={label} className="truncate">
              <span className="mr-1 text-dim">{label}</span> {text}
            </p>
          ),
      )}
      {run.package?.phases.some(({ state }) => state === 'sign-off') && (
        <Button onClick={() => onTab('artifacts')}>{t('readOutput')}</Button>
      )}
      {folder && (
        <div className="flex min-w-48 flex-1 basis-0 items-center gap-2">
          <span className="shrink-0 text-dim">{t('runFolder')}</span>
          <code title={folder} className="mono select-all truncate">
            {folder}
          </code>
          <PathActions path={folder} />
        </div>
      )}
    </section>
  );
}
