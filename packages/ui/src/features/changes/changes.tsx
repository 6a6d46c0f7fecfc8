import type { ChangedFile, Changes, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { FileDiff } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { Segmented } from '../../components/fields.tsx';
import { Pane } from '../../components/pane.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { useKeys } from '../../components/use-keys.ts';
import { useQuery } from '../../host/use-query.ts';
import { setPreferences, usePreferences } from '../../state/preferences.ts';
import { tickFiles, useTicksOn } from './accepted.ts';
import { applyPatch } from './actions.ts';
import { type Preview, usePreview } from './apply.tsx';
import { ChangesBar } from './changes-bar.tsx';
import { CommentTray } from './comment-box.tsx';
import { useConflicts } from './conflict.tsx';
import { DiffStack } from './diff-stack.tsx';
import { FileList } from './file-list.tsx';
import { t } from './messages.ts';
import { isOpen, jumpTo, toggleFold, useCurrentIndex } from './review.ts';
import { useChanges } from './use-changes.ts';
import { useLastLook } from './use-last-look.ts';

const LIST_WIDTHS = { min: 160, initial: 260, max: 520 };

interface WithChangesProps {
  run: Run;
  children(changes: Changes): ReactNode;
  /** Goes above the word that there are none. */
  above?(changes: Changes): ReactNode;
}

/** Shows a run's changes once there are any. */
export function WithChanges({ run, children, above }: WithChangesProps) {
  const hint = t(isLive(run.status) ? 'emptyLive' : 'emptyEnded');
  return (
    <Loaded from={useChanges(run)}>
      {(changes) =>
        changes.files.length > 0 ? (
          children(changes)
        ) : (
          <>
            {above?.(changes)}
            <Empty icon={FileDiff} title={t('emptyTitle')} hint={hint} />
          </>
        )
      }
    </Loaded>
  );
}

export default function ChangesScreen({ run }: { run: Run }) {
  const preview = usePreview(run);
  // An agent that has taken back all its work leaves no changes, but what was applied is still to be taken out.
  const bar = (changes: Changes) =>
    run.patch?.partlyApplied && <ChangesBar run={run} changes={changes} preview={preview} />;
  return (
    <WithChanges key={run.id} run={run} above={bar}>
      {(changes) => <Review run={run} changes={changes} preview={preview} />}
    </WithChanges>
  );
}

function useFileKeys(id: string, files: ChangedFile[], canTick: boolean): void {
  const current = useCurrentIndex(id, files);
  const onFile = (offset: number, act: (id: string, file: ChangedFile) => unknown) => () => {
    const file = files[current + offset];
    if (file) act(id, file);
  };
  useKeys({
    j: onFile(1, jumpTo),
    k: onFile(-1, jumpTo),
    o: onFile(0, toggleFold),
    x: onFile(0, (_, file) => canTick && !file.applied && tickFiles(id, [file])),
  });
}

function Review({ run, changes, preview }: { run: Run; changes: Changes; preview: Preview }) {
  const { id } = run;
  const layout = usePreferences(({ diffLayout }) => diffLayout);
  const [lastLook, countFromNow] = useLastLook(id, changes.to);
  const [range, setRange] = useState('all');
  const since = range === 'since' ? lastLook : undefined;
  const recent = useQuery('patches.files', since ? { id, since } : null, changes.to);
  const shown = since ? recent : { data: changes };
  const files = shown.data?.files ?? [];
  const canTick = isLive(run.status) || isOpen(run);
  // Ticks choose among the hunks of the whole patch, which are not those since the last look.
  const ticking = canTick && (since ? 'files' : 'hunks');
  const conflicts = useConflicts(id, isOpen(run) ? preview.data : undefined);
  useTicksOn(run, changes);
  useFileKeys(id, files, canTick);
  const choose = useCallback(
    (path: string) => applyPatch(run, { version: changes.to, paths: [path] }),
    [run, changes.to],
  );

  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <ChangesBar run={run} changes={changes} preview={preview} />
      <div className="flex min-h-0 flex-1">
        <Pane name="files" side="left" widths={LIST_WIDTHS} className="@max-xl:hidden @max-3xl:max-w-1/3">
          <FileList id={id} files={files} canTick={canTick} />
        </Pane>
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">
          <div className="flex shrink-0 flex-wrap items-center gap-2 px-3 py-1.5 text-xs/5">
            {lastLook && (
              <Segmented
                label={t('range')}
                value={range}
                onChange={setRange}
                options={(['all', 'since'] as const).map((name) => [name, t(name)])}
              />
            )}
            <div className="ml-auto">
              <Segmented
                label={t('layout')}
                value={layout}
                onChange={(diffLayout) => setPreferences({ diffLayout })}
                options={(['unified', 'split'] as const).map((name) => [name, t(name)])}
              />
            </div>
          </div>
          <Loaded from={shown}>
            {(data) => (
              <DiffStack
                id={id}
                changes={data}
                layout={layout}
                ticking={ticking}
                canComment={run.kind === 'agent'}
                conflicts={conflicts}
                onChoose={choose}
              />
            )}
          </Loaded>
          <CommentTray run={run} onSent={countFromNow} />
        </div>
      </div>
    </div>
  );
}
