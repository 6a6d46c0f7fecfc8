import type { Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { Copy, X } from 'lucide-react';
import { ActionButton, Button, copyText } from '../../components/button.tsx';
import { Section } from '../../components/layout.tsx';
import { Markdown } from '../../components/markdown.tsx';
import { FailureNote, Loaded } from '../../components/states.tsx';
import { RunAgainButton } from '../../features/run-form/run-again.tsx';
import { RunMenu } from '../../features/run-view/run-menu.tsx';
import { formatDateTime, formatUsage, joinFacts, lastSegment } from '../../i18n/format.ts';
import { AttemptBadge } from '../../runs/attempt-badge.tsx';
import { FateBadge } from '../../runs/badges.tsx';
import { StateIcon, StateWord, stateOf } from '../../runs/status.tsx';
import { useDetail } from '../../runs/use-detail.ts';
import { openComparison, openRun } from '../../state/route.ts';
import { t } from './messages.ts';

const TASK_SHOWN = 2000;

export default function Preview({ run, onClose }: { run: Run; onClose(): void }) {
  const detail = useDetail(run);
  const output = detail.data?.output;
  const state = stateOf(run);
  const group = run.kind === 'agent' && run.attemptGroup;
  return (
    <aside aria-label={t('preview')} className="flex min-h-0 flex-1 flex-col">
      <div className="flex shrink-0 flex-col gap-2 border-b py-3 pr-3 pl-4">
        <div className="flex items-center gap-2">
          <StateIcon state={state} />
          <h2 className="truncate font-semibold">{run.slug}</h2>
          <StateWord state={state} />
          <div className="ml-auto flex">
            <RunMenu run={run} />
            <Button variant="quiet" icon={X} label={t('closePreview')} onClick={onClose} />
          </div>
        </div>
        <p className="flex gap-2 empty:hidden">
          <AttemptBadge run={run} />
          <FateBadge run={run} />
        </p>
        <p className="wrap-anywhere text-dim text-xs/5">
          {joinFacts(lastSegment(run.project), run.model, formatDateTime(run.startedAt), formatUsage(run.usage))}
        </p>
        <div className="flex flex-wrap gap-2">
          <Button variant="accent" onClick={() => openRun(run)}>
            {t('open')}
          </Button>
          <ActionButton icon={Copy} disabled={!output} action={() => copyText(output ?? '')}>
            {t('copyOutput')}
          </ActionButton>
          {run.parentId === null && !isLive(run.status) && <RunAgainButton run={run} isWorded />}
          {group && <Button onClick={() => openComparison(group)}>{t('compare')}</Button>}
        </div>
      </div>
      <Loaded from={detail}>
        {({ task }) => (
          <div tabIndex={0} className="flex min-h-0 flex-col gap-4 overflow-y-auto p-4">
            <FailureNote failure={run.failure} />
            {task && (
              <Section title={t('task')}>
                <p className="verbatim line-clamp-6 text-dim">{task.slice(0, TASK_SHOWN)}</p>
              </Section>
            )}
            <Section title={t('output')}>
              {output ? <Markdown text={output} /> : <p className="text-dim">{t('noOutput')}</p>}
            </Section>
          </div>
        )}
      </Loaded>
    </aside>
  );
}
