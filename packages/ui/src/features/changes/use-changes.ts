import type { Changes, Run, TopicEvent } from '@zsw/core/contract';
import { type Loading, useQuery } from '../../host/use-query.ts';
import { useTopic } from '../../host/use-topic.ts';

/** Files can only have changed when a tool call has ended. A later snapshot may stand in for such an end. */
function countToolCalls(count: number | undefined, event: TopicEvent<'transcript'>): number {
  if (count === undefined) return 0;
  const hasEnded =
    'snapshot' in event ||
    event.changes.some((change) => 'put' in change && change.put.type === 'tool' && change.put.state !== 'running');
  return count + Number(hasEnded);
}

/** A run's changes, kept up to date while it works. */
export function useChanges(run: Run): Loading<Changes> {
  const toolCalls = useTopic('transcript', run.id, countToolCalls).data ?? 0;
  const progress = run.kind === 'agent' ? toolCalls : run.agents.done;
  return useQuery(
    'patches.files',
    { id: run.id },
    `${progress} ${run.status} ${run.endedAt} ${run.patch?.state} ${run.patch?.partlyApplied}`,
  );
}
