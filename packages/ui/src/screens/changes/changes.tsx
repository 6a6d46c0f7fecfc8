import type { Run, TopicEvent } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { FileDiff as FileDiffIcon } from 'lucide-react';
import { useState } from 'react';
import { Pane } from '../../components/pane.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { useQuery } from '../../host/use-query.ts';
import { useTopic } from '../../host/use-topic.ts';
import { ChangesBar } from './changes-bar.tsx';
import { FileList } from './file-list.tsx';
import { FileView } from './file-view.tsx';
import { t } from './messages.ts';

const LIST_WIDTHS = { min: 160, initial: 260, max: 520 };

/** Files can only have changed when a tool call has ended. */
function countToolCalls(count = 0, event: TopicEvent<'transcript'>): number {
  if ('snapshot' in event) return count;
  const hasEnded = event.changes.some(
    (change) => 'put' in change && change.put.type === 'tool' && change.put.state !== 'running',
  );
  return count + Number(hasEnded);
}

export default function Changes({ run }: { run: Run }) {
  const toolCalls = useTopic('transcript', run.id, countToolCalls).data ?? 0;
  const progress = run.kind === 'agent' ? toolCalls : run.agents.done;
  const query = useQuery('patches.files', { id: run.id }, `${progress} ${run.status} ${run.patch?.state}`);
  const [path, setPath] = useState<string>();

  return (
    <Loaded from={query}>
      {(changes) => {
        const file = changes.files.find((each) => each.path === path) ?? changes.files[0];
        if (!file)
          return (
            <Empty
              icon={FileDiffIcon}
              title={t('emptyTitle')}
              hint={t(isLive(run.status) ? 'emptyLive' : 'emptyEnded')}
            />
          );
        return (
          <div className="@container flex min-h-0 flex-1 flex-col">
            <ChangesBar run={run} changes={changes} />
            <div className="flex min-h-0 flex-1 @max-xl:flex-col">
              <Pane
                name="files"
                side="left"
                widths={LIST_WIDTHS}
                className="@max-xl:max-h-32 @max-xl:w-auto @max-xl:max-w-none @max-xl:border-r-0 @max-xl:border-b @max-xl:[&>hr]:hidden"
              >
                <FileList files={changes.files} selected={file} onSelect={setPath} />
              </Pane>
              <FileView key={file.path} id={run.id} changes={changes} file={file} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
