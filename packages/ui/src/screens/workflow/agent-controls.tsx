import type { AgentRun } from '@zsw/core/contract';
import { endedEarly } from '@zsw/core/contract/status';
import { ActionButton } from '../../components/button.tsx';
import { call } from '../../host/bridge.ts';
import { t } from './messages.ts';

/** What the views of a workflow's agents have in common. */
export interface AgentSelection {
  /** In the order that they started. */
  agents: AgentRun[];
  selected: AgentRun | undefined;
  onSelect(id?: string): void;
}

export const needsDecision = (agent: AgentRun): boolean => endedEarly(agent.status) && !agent.skipped;

export function RetryButton({ agent: { id } }: { agent: AgentRun }) {
  return <ActionButton action={() => call('workflows.retry', { id })}>{t('retry')}</ActionButton>;
}

export function SkipButton({ agent: { id } }: { agent: AgentRun }) {
  return <ActionButton action={() => call('workflows.skip', { id })}>{t('skip')}</ActionButton>;
}
