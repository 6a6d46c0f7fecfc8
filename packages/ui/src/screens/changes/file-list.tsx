import type { ChangedFile } from '@zsw/core/contract';
import { SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import { LineCounts } from '../../components/badge.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { t } from './messages.ts';

const LOOKS = {
  added: [SquarePlus, 'text-good'],
  modified: [SquareDot, 'text-attention'],
  deleted: [SquareMinus, 'text-bad'],
  renamed: [SquareArrowRight, 'text-accent'],
} as const;

interface FileListProps {
  files: ChangedFile[];
  selected: ChangedFile;
  onSelect(path: string): void;
}

export function FileList({ files, selected, onSelect }: FileListProps) {
  return (
    <VirtualList label={t('fileList')} items={files} rowHeight={30} className="p-2">
      {(file) => {
        const [Icon, color] = LOOKS[file.status];
        const nameStart = file.path.lastIndexOf('/') + 1;
        return (
          <button
            type="button"
            title={file.path}
            aria-current={file === selected}
            onClick={() => onSelect(file.path)}
            className="choice"
          >
            <Icon role="img" aria-label={t(`status-${file.status}`)} className={color} />
            <span className="flex min-w-0 flex-1">
              <span className="truncate text-dim">{file.path.slice(0, nameStart)}</span>
              <span className="max-w-full shrink-0 truncate">{file.path.slice(nameStart)}</span>
            </span>
            {!file.binary && <LineCounts {...file} />}
          </button>
        );
      }}
    </VirtualList>
  );
}
