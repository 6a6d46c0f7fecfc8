import type { AgentRun } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import type { ReactNode } from 'react';
import { Tabs } from '../../components/tabs.tsx';
import { MessageBox } from '../../runs/message-box.tsx';
import { RunHeader } from './header.tsx';
import { t } from './messages.ts';
import { Output } from './output.tsx';
import { changesTab, detailsTab, ignoredFilesTab, terminalTab } from './shared-tabs.tsx';
import { Transcript } from './transcript.tsx';

interface AgentViewProps {
  run: AgentRun;
  tab: string | undefined;
  onTab(name: string): void;
  /** Its controls. */
  children: ReactNode;
}

export function AgentView({ run, tab, onTab, children }: AgentViewProps) {
  return (
    <>
      <RunHeader run={run}>{children}</RunHeader>
      <Tabs
        selected={tab ?? (run.console && 'terminal')}
        onSelect={onTab}
        tabs={[
          {
            name: 'transcript',
            label: t('transcript'),
            content: <Transcript id={run.id} label={t('transcript')} isLive={isLive(run.status)} />,
          },
          terminalTab(run),
          changesTab(run),
          ignoredFilesTab(run),
          { name: 'output', label: t('output'), content: <Output run={run} /> },
          detailsTab(run),
        ]}
      />
      <div className="gutters shrink-0 overflow-hidden border-t py-3">
        <div className="mx-auto max-w-3xl px-5">
          <MessageBox id={run.id} />
        </div>
      </div>
    </>
  );
}
