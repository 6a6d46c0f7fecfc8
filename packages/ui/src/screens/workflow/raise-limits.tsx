import type { WorkflowLimits, WorkflowRun } from '@zsw/core/contract';
import clsx from 'clsx';
import { useState } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { FailureNote } from '../../components/states.tsx';
import { call } from '../../host/bridge.ts';
import { useSubmission } from '../../host/use-submission.ts';
import { formatUsage } from '../../i18n/format.ts';
import { LimitFields, type LimitName, typedLimits } from '../../runs/limit-fields.tsx';
import { t } from './messages.ts';

type ReachedLimit = Exclude<LimitName, 'maxConcurrent'>;

interface RaiseLimitsProps {
  run: WorkflowRun;
  /** Null where the user opened the form. */
  reached: ReachedLimit | null;
  onDone(): void;
}

/** Agents that were working finish after a limit is reached, so a run may be far past it. */
function proposal({ limits, usage }: WorkflowRun, name: ReachedLimit): number {
  const used = { maxAgents: 0, maxTokens: usage.totalTokens, maxCost: Math.ceil(100 * (usage.cost ?? 0)) / 100 };
  return 2 * Math.max(limits[name] ?? 0, used[name]);
}

export function RaiseLimits({ run, reached, onDone }: RaiseLimitsProps) {
  const { id, limits, status, waitingFor, usage } = run;
  const [typed, setTyped] = useState<Partial<Record<LimitName, string>>>({});
  const textOf = (name: LimitName) => typed[name] ?? (name === reached ? String(proposal(run, reached)) : '');
  const resume = (changes: Partial<WorkflowLimits>) => call('workflows.resume', { id, limits: changes }).then(onDone);
  const { submit, isPending, failure } = useSubmission(() => resume(typedLimits(textOf)));
  const isStopped = status !== 'running' || waitingFor === 'resume';
  return (
    <form
      aria-label={t('limits')}
      onSubmit={submit}
      className={clsx(
        'mx-5 mt-3 mb-1 flex flex-col gap-2 rounded-lg border p-3',
        reached ? 'border-attention/30 bg-attention/8' : 'bg-panel',
      )}
    >
      <div className="flex items-center gap-2">
        <p className={clsx('flex-1', reached ? 'text-attention' : 'text-dim')}>
          {t(reached ? `reached-${reached}` : 'limitsHint')}
          {usage.totalTokens > 0 && ` ${t('usedSoFar', { spent: formatUsage(usage) })}`}
        </p>
        {(['maxTokens', 'maxCost'] as const).map(
          (name) =>
            limits[name] !== null && (
              <ActionButton key={name} action={() => resume({ [name]: null })}>
                {t(`remove-${name}`)}
              </ActionButton>
            ),
        )}
      </div>
      <div className="flex items-end gap-3">
        <LimitFields
          defaults={limits}
          field={(name) => ({ value: textOf(name), onChange: (value) => setTyped({ ...typed, [name]: value }) })}
        />
        <Button type="submit" variant={reached ? 'primary' : 'accent'} aria-busy={isPending} className="h-8">
          {t(reached ? 'raise' : isStopped ? 'setAndResume' : 'setLimits')}
        </Button>
      </div>
      <FailureNote failure={failure} />
    </form>
  );
}
