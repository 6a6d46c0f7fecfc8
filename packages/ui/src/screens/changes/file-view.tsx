import type { ChangedFile, Changes, FileDiff } from '@zsw/core/contract';
import { FileBox, FileCheck, FoldVertical } from 'lucide-react';
import { useState } from 'react';
import { Badge } from '../../components/badge.tsx';
import { Button } from '../../components/button.tsx';
import { FileBar } from '../../components/code.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { useQuery } from '../../host/use-query.ts';
import { formatCount } from '../../i18n/format.ts';
import { t } from './messages.ts';
import { TextDiff } from './text-diff.tsx';

export function FileView({ id, changes: { from, to }, file }: { id: string; changes: Changes; file: ChangedFile }) {
  const { path, oldPath, status, oldMode, newMode } = file;
  const [folded, setFolded] = useState(file.folded);
  const diff = useQuery('patches.diff', folded ? null : { id, from, to, path });
  const isInBoth = status === 'modified' || status === 'renamed';

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col bg-panel">
      <FileBar name={oldPath ? `${oldPath} → ${path}` : path} copies={path}>
        {status !== 'modified' && <Badge>{t(`status-${status}`)}</Badge>}
        {isInBoth && oldMode !== newMode && <Badge>{t('mode', { from: oldMode, to: newMode })}</Badge>}
        {file.applied && <Badge tone="good">{t('applied')}</Badge>}
      </FileBar>
      {folded ? (
        <Empty icon={FoldVertical} title={t(folded)}>
          <Button onClick={() => setFolded(null)}>{t('show')}</Button>
        </Empty>
      ) : (
        <Loaded from={diff}>{(data) => <DiffBody path={path} diff={data} />}</Loaded>
      )}
    </div>
  );
}

function DiffBody({ path, diff }: { path: string; diff: FileDiff }) {
  switch (diff.kind) {
    case 'text':
      return diff.hunks.length > 0 ? (
        <TextDiff path={path} hunks={diff.hunks} />
      ) : (
        <Empty icon={FileCheck} title={t('sameContent')} />
      );
    case 'image':
      return (
        <div className="flex items-start justify-center gap-5 overflow-y-auto p-5">
          <Picture label={t('before')} url={diff.before} />
          <Picture label={t('after')} url={diff.after} />
        </div>
      );
    default:
      return (
        <Empty
          icon={FileBox}
          title={t(diff.kind)}
          hint={t('sizes', { before: formatCount(diff.oldSize), after: formatCount(diff.newSize) })}
        />
      );
  }
}

function Picture({ label, url }: { label: string; url: string | null }) {
  return (
    url && (
      <figure className="min-w-0">
        <figcaption className="pb-1 text-dim">{label}</figcaption>
        <img src={url} alt={label} className="rounded border" />
      </figure>
    )
  );
}
