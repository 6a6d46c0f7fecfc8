import type { AgentRun } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { X } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../../components/button.tsx';
import { Pane } from '../../components/pane.tsx';
import { AgentView } from '../../features/run-view/agent-view.tsx';
import { needsDecision, RetryButton, SkipButton } from './agent-controls.tsx';
import { t } from './messages.ts';

const WIDTHS = { min: 320, initial: 480, max: 1200 };

export function AgentPane({ agent, onClose }: { agent: AgentRun; onClose(): void }) {
  const [tab, setTab] = useState<string>();
  return (
    <Pane name="agent" side="right" widths={WIDTHS} className="max-w-3/5">
      <aside key={agent.id} aria-label={t('selectedAgent')} className="flex min-h-0 flex-1 flex-col">
        <AgentView run={agent} tab={tab} onTab={setTab}>
          {needsDecision(agent) && <RetryButton agent={agent} />}
          {(needsDecision(agent) || isLive(agent.status)) && <SkipButton agent={agent} />}
          <Button variant="quiet" icon={X} label={t('closeAgent')} className="-mr-2 -ml-1" onClick={onClose} />
        </AgentView>
      </aside>
    </Pane>
  );
}
