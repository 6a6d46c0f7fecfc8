import { EventEmitter } from 'node:events';
import type { Run } from '@zsw/core/contract';
import { type Watch, watch } from '@zsw/core/contract/connection';
import { type Board, sortBoard } from '@zsw/ui/sort-board';
import type { HostLink } from './host-link.ts';

/** This thread passes the user's input to the page, so a burst of changes is sorted once. */
const SORT_DELAY_MS = 300;

/** What the overview shows, whether or not there is a window. */
export class LiveBoard extends EventEmitter<{ change: [Board] }> {
  current: Board = sortBoard([]);
  readonly #runs = new Map<string, Run>();
  #nextSort: NodeJS.Timeout | undefined;

  constructor(link: HostLink) {
    super();
    let board: Watch | undefined;
    link.on('state', (state) => {
      if (state !== 'connected') return;
      board?.stop();
      board = watch(link, { name: 'board' }, (event) => {
        const isSnapshot = 'snapshot' in event;
        const { runs, removed } = isSnapshot ? event.snapshot : event.changes;
        if (isSnapshot) this.#runs.clear();
        for (const run of runs) this.#runs.set(run.id, run);
        for (const id of removed) this.#runs.delete(id);
        if (isSnapshot) this.sortNow();
        else if (runs.length + removed.length > 0) this.#nextSort ??= setTimeout(() => this.sortNow(), SORT_DELAY_MS);
      });
      board.started.catch(console.error);
    });
  }

  sortNow(): void {
    clearTimeout(this.#nextSort);
    this.#nextSort = undefined;
    this.current = sortBoard([...this.#runs.values()]);
    this.emit('change', this.current);
  }
}
