import type { Run, Snippet } from '@zsw/core/contract';
import { toFailure } from '@zsw/core/contract/errors';
import { useEffect, useRef, useState } from 'react';
import { call, useConnection } from '../../host/bridge.ts';
import type { Loading } from '../../host/use-query.ts';
import { useBoardStore } from '../../state/board.ts';
import { attempt } from '../../state/toasts.ts';
import type { Filters } from './filters.tsx';

export interface Hit {
  run: Run;
  snippet?: Snippet;
}

export interface Hits {
  filters: Filters;
  hits: Hit[];
  more: boolean;
}

const PAGE_SIZE = 100;
const DAY_MS = 86_400_000;
/** Long enough to skip the keystrokes within a word. */
const TYPING_PAUSE_MS = 80;

/** `known` and the page after it. */
async function extend(filters: Filters, known: Hit[], count = PAGE_SIZE): Promise<Hits> {
  const { text, project, engine, kind, status, days } = filters;
  const filter = {
    project: project || undefined,
    engine: engine || undefined,
    kind: kind || undefined,
    status: status ? [status] : undefined,
    since: days ? Date.now() - Number(days) * DAY_MS : undefined,
  };
  if (text.trim()) return { filters, ...(await call('runs.search', { ...filter, text, limit: known.length + count })) };
  const { runs, more } = await call('runs.list', { ...filter, limit: count, after: known.at(-1)?.run.id });
  return { filters, hits: [...known, ...runs.map((run) => ({ run }))], more };
}

/** The last hits stay on the screen while the next are found. */
export function useHistory(filters: Filters): Loading<Hits> & { loadMore(): void } {
  const [state, setState] = useState<Loading<Hits>>({});
  const shown = useRef<Hits>(undefined);
  const isConnected = useConnection((connection) => connection === 'connected');
  const total = useBoardStore(({ total }) => total);

  function show(next: Loading<Hits>): void {
    shown.current = next.data;
    setState(next);
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: `total` changes when a run is added or deleted.
  useEffect(() => {
    if (!isConnected) return;
    let isCurrent = true;
    const count = Math.max(PAGE_SIZE, shown.current?.filters === filters ? shown.current.hits.length : 0);
    const find = () =>
      extend(filters, [], count).then(
        (data) => isCurrent && show({ data }),
        (error) => isCurrent && show({ failure: toFailure(error) }),
      );
    const timer = setTimeout(find, filters.text ? TYPING_PAUSE_MS : 0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [filters, isConnected, total]);

  async function loadMore(): Promise<void> {
    const before = shown.current;
    if (!before?.more) return;
    const data = await extend(before.filters, before.hits);
    if (shown.current === before) show({ data });
  }

  return { ...state, loadMore: () => void attempt(loadMore) };
}
