import type { Run } from '@zsw/core/contract';
import { endedEarly, isLive, partlyFailed } from '@zsw/core/contract/status';
import { ActionButton, type ButtonProps } from '../components/button.tsx';
import { call } from '../host/bridge.ts';
import { toast } from '../state/toasts.ts';
import { t } from './messages.ts';

const resume = ({ id, kind }: Run) => call(kind === 'agent' ? 'agents.resume' : 'workflows.resume', { id });

async function cancel(run: Run): Promise<void> {
  const { cancelled } = await call('runs.cancel', { id: run.id });
  if (cancelled) toast(t('cancelled', { name: run.slug }), { label: t('resume'), run: () => resume(run) });
}

export function ResumeButton({ run, ...props }: ButtonProps & { run: Run }) {
  return (
    <ActionButton action={() => resume(run)} {...props}>
      {t('resume')}
    </ActionButton>
  );
}

/** Whichever of pause, resume, cancel and close a run without a parent can take now. */
export function RunControls({ run }: { run: Run }) {
  if (run.status === 'idle')
    return <ActionButton action={() => call('runs.close', { id: run.id })}>{t('close')}</ActionButton>;
  if (!isLive(run.status)) return (endedEarly(run.status) || partlyFailed(run)) && <ResumeButton run={run} />;
  if (run.kind === 'agent') return <ActionButton action={() => cancel(run)}>{t('cancel')}</ActionButton>;
  return (
    <>
      {run.waitingFor === 'resume' && <ResumeButton run={run} variant="accent" />}
      {run.waitingFor !== 'resume' && run.waitingFor !== 'budget' && (
        <ActionButton action={() => call('workflows.pause', { id: run.id })}>{t('pause')}</ActionButton>
      )}
      <ActionButton action={() => cancel(run)}>{t('abort')}</ActionButton>
    </>
  );
}
