import { ChevronsUpDown, Folder } from 'lucide-react';
import { Menu } from '../components/menu.tsx';
import { shell } from '../host/bridge.ts';
import { useQuery } from '../host/use-query.ts';
import { lastSegment } from '../i18n/format.ts';
import { useBoardStore } from '../state/board.ts';
import { setDirectory, useWorkspace } from '../state/workspace.ts';
import { t } from './messages.ts';

async function openFolder(): Promise<void> {
  const directory = await shell.pickDirectory();
  if (directory) setDirectory(directory);
}

export function ProjectMenu() {
  const directory = useWorkspace(({ directory }) => directory);
  const total = useBoardStore(({ total }) => total);
  const isSettled = useWorkspace(({ isSettled }) => isSettled);
  const project = useQuery('projects.inspect', directory && isSettled ? { cwd: directory } : null).data;
  const recent = useQuery('projects.recent', isSettled ? {} : null, total).data ?? [];
  return (
    <Menu
      trigger={
        <button type="button" title={directory ?? undefined} className="choice">
          <Folder className="text-dim" />
          <span className="max-w-3/4 shrink-0 truncate font-semibold">
            {directory ? lastSegment(directory) : t('chooseProject')}
          </span>
          <span className="flex-1 truncate text-left text-dim">{project?.branch}</span>
          <ChevronsUpDown className="text-dim" />
        </button>
      }
      items={[
        ...recent.map((path) => ({ label: lastSegment(path), hint: path, action: () => setDirectory(path) })),
        { label: t('openFolder'), action: openFolder },
      ]}
    />
  );
}
