import type { AgentRun, Usage, WorkflowRun } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { addUsage, NO_USAGE } from '@zsw/core/contract/usage';
import { ActionButton } from '../../components/button.tsx';
import { Note } from '../../components/states.tsx';
import { call } from '../../host/bridge.ts';
import { formatUsage } from '../../i18n/format.ts';
import { awaitsRelease } from '../../runs/status.tsx';
import { t } from './messages.ts';

/** What the waiting agents would use, if each used as much as those tried in its phase. */
function forecast({ phases }: WorkflowRun, agents: AgentRun[]): Usage {
  const byPhase = Map.groupBy(
    agents.filter(({ reusedFrom }) => !reusedFrom),
    ({ phase }) => phase,
  );
  return phases
    .flatMap(({ title, total, done, failed }) => {
      const tried = byPhase.get(title) ?? [];
      const scale = (total - done - failed) / tried.length;
      return tried.map(({ usage: { totalTokens, cost } }) => ({
        ...NO_USAGE,
        totalTokens: Math.round(totalTokens * scale),
        cost: cost && cost * scale,
      }));
    })
    .reduce(addUsage, NO_USAGE);
}

function describeForecast(run: WorkflowRun, agents: AgentRun[]): string {
  const more = forecast(run, agents);
  const { totalTokens, cost } = addUsage(run.usage, more);
  const { maxTokens, maxCost } = run.limits;
  const isOver = totalTokens > (maxTokens ?? Infinity) || (cost ?? 0) > (maxCost ?? Infinity);
  return t(isOver ? 'forecastOverLimit' : 'forecast', { spent: formatUsage(more) });
}

export function TrialNote({ run, agents }: { run: WorkflowRun; agents: AgentRun[] }) {
  const { tryFirst } = run.limits;
  if (!tryFirst || !isLive(run.status) || run.dryRun) return null;
  const { total, done, failed } = run.agents;
  const waiting = total - done - failed;
  const allow = (count: number | null) => () => call('workflows.resume', { id: run.id, limits: { tryFirst: count } });
  return (
    <div className="px-5 pt-3 pb-1">
      {awaitsRelease(run) ? (
        <Note
          level="warning"
          title={`${t('tried', { count: waiting })} ${describeForecast(run, agents)}`}
          hint={t('triedHint')}
        >
          {waiting > tryFirst && (
            <ActionButton action={allow(2 * tryFirst)}>{t('tryMore', { count: tryFirst })}</ActionButton>
          )}
          <ActionButton variant="primary" action={allow(null)}>
            {t('release')}
          </ActionButton>
        </Note>
      ) : (
        !run.waitingFor && (
          <Note level="info" title={t('trying', { count: tryFirst })}>
            <ActionButton action={allow(null)}>{t('release')}</ActionButton>
          </Note>
        )
      )}
    </div>
  );
}
