import type { Run } from '@zsw/core/contract';
import clsx from 'clsx';
import { ChartColumn, Ellipsis, History as HistoryIcon, SearchX, Trash2 } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { Button } from '../../components/button.tsx';
import { isEnter } from '../../components/fields.tsx';
import { PageHeader } from '../../components/layout.tsx';
import { Menu } from '../../components/menu.tsx';
import { onDemand } from '../../components/on-demand.tsx';
import { Pane } from '../../components/pane.tsx';
import { Empty, Failed, Spinner } from '../../components/states.tsx';
import { VirtualList } from '../../components/virtual-list.tsx';
import { formatCount } from '../../i18n/format.ts';
import { canDelete, DeleteDialog } from '../../runs/delete-dialog.tsx';
import { RunRow } from '../../runs/run-row.tsx';
import { exportRuns, importRuns } from '../../runs/transfer.ts';
import { useBoardStore } from '../../state/board.ts';
import { navigate, openRun } from '../../state/route.ts';
import { clearFilters, FilterBar, useFilters } from './filters.tsx';
import { t } from './messages.ts';
import { type Hit, type Hits, useHistory } from './use-history.ts';

const Preview = onDemand(() => import('./preview.tsx'));

const PREVIEW_WIDTHS = { min: 300, initial: 460, max: 900 };
const KEY_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const usePreviewed = create<string | null>(() => null);
const preview = (id: string | null): void => usePreviewed.setState(id, true);

const keyOf = ({ run }: Hit) => run.id;

export default function History() {
  const total = useBoardStore(({ total }) => total);
  const { data, failure, loadMore } = useHistory(useFilters());
  const previewed = usePreviewed();
  const hits = data?.hits ?? [];
  const index = hits.findIndex(({ run }) => run.id === previewed);

  /** The hits are walked through without leaving the search box. */
  function onSearchKey(event: KeyboardEvent): void {
    const step = !event.nativeEvent.isComposing && KEY_STEPS[event.key];
    const hit = hits[index + (step || 0)];
    if (step) event.preventDefault();
    if (hit && step) preview(hit.run.id);
    if (hit && isEnter(event)) openRun(hit.run);
  }

  function results(): ReactNode {
    if (failure) return <Failed failure={failure} />;
    if (!data) return <Spinner />;
    if (total === 0) return <Empty icon={HistoryIcon} title={t('emptyTitle')} hint={t('emptyHint')} />;
    if (hits.length > 0) return <Results {...data} index={index} onNearEnd={loadMore} />;
    return (
      <Empty icon={SearchX} title={t('noMatchTitle')} hint={t('noMatchHint')}>
        <Button onClick={clearFilters}>{t('clear')}</Button>
      </Empty>
    );
  }

  return (
    <>
      <PageHeader title={t('title')} summary={t('total', { count: total, total: formatCount(total) })}>
        <Button icon={ChartColumn} onClick={() => navigate({ name: 'usage' })}>
          {t('usage')}
        </Button>
        <Menu
          trigger={<Button variant="quiet" icon={Ellipsis} label={t('transfer')} />}
          items={[
            { label: t('exportAll'), hint: t('exportHint'), action: () => exportRuns() },
            { label: t('import'), hint: t('importHint'), action: importRuns },
          ]}
        />
      </PageHeader>
      <FilterBar onSearchKey={onSearchKey} />
      {results()}
    </>
  );
}

/** The board's record is the newer one. */
const useCurrent = <Found extends Hit | undefined>(hit: Found) =>
  useBoardStore(({ runs }) => hit && (runs.get(hit.run.id) ?? hit.run)) as Found extends Hit ? Run : undefined;

function Results({ filters, hits, index, onNearEnd }: Hits & { index: number; onNearEnd(): void }) {
  const [doomed, setDoomed] = useState<Run | null>(null);
  const previewed = useCurrent(hits[index]);
  return (
    <div className="flex min-h-0 flex-1">
      <VirtualList
        key={JSON.stringify(filters)}
        label={t('runs')}
        items={hits}
        rowHeight={57}
        keyOf={keyOf}
        inView={index}
        onNearEnd={onNearEnd}
        className="min-w-0 flex-1"
      >
        {(hit, at) => <HitRow hit={hit} isPreviewed={at === index} onDelete={setDoomed} />}
      </VirtualList>
      {previewed && (
        <Pane name="preview" side="right" widths={PREVIEW_WIDTHS} className="bg-panel">
          <Preview key={previewed.id} run={previewed} onClose={() => preview(null)} />
        </Pane>
      )}
      {doomed && <DeleteDialog run={doomed} onClose={() => setDoomed(null)} />}
    </div>
  );
}

function HitRow({ hit, isPreviewed, onDelete }: { hit: Hit; isPreviewed: boolean; onDelete(run: Run): void }) {
  const run = useCurrent(hit);
  return (
    <div aria-current={isPreviewed} className="border-b *:pl-5 aria-[current=true]:bg-raised">
      <RunRow run={run} snippet={hit.snippet} onPick={() => (isPreviewed ? openRun(run) : preview(run.id))}>
        <Button
          variant="quiet"
          icon={Trash2}
          label={t('delete', { name: run.slug })}
          onClick={() => onDelete(run)}
          className={clsx(
            'relative opacity-0 focus-visible:opacity-100 group-hover:opacity-100',
            !canDelete(run) && 'invisible',
          )}
        />
      </RunRow>
    </div>
  );
}
