import type { Run, RunChanges } from '@zsw/core/contract';
import { type Watch, watch } from '@zsw/core/contract/connection';
import { isLive } from '@zsw/core/contract/status';
import { app } from 'electron';
import type { HostLink } from './host-link.ts';
import type { MainWindow } from './main-window.ts';
import type { SavedState } from './saved-state.ts';
import { wordsFor } from './words.ts';

type Need = 'request' | 'failure' | 'patch';

function needOf(run: Run): Need | null {
  if (run.requests.length > 0) return 'request';
  if (run.parentId !== null || isLive(run.status)) return null;
  if (run.failure && !run.dismissed) return 'failure';
  return run.patch?.state === 'pending' ? 'patch' : null;
}

/** Counts the runs that need the user on the app's icon, and notifies of new ones unless the window is in front. */
export function callForAttention(link: HostLink, window: MainWindow, saved: SavedState): void {
  const needs = new Map<string, Need>();

  /** Gives the runs whose need is new. */
  function record({ runs, removed }: RunChanges): { run: Run; need: Need }[] {
    const fresh = [];
    for (const id of removed) needs.delete(id);
    for (const run of runs) {
      const need = needOf(run);
      if (need && need !== needs.get(run.id)) fresh.push({ run, need });
      if (need) needs.set(run.id, need);
      else needs.delete(run.id);
    }
    if (app.badgeCount !== needs.size) app.setBadgeCount(needs.size);
    return fresh;
  }

  function announce(fresh: { run: Run; need: Need }[]): void {
    if (!fresh[0] || window.current?.isFocused()) return;
    const words = wordsFor(saved);
    const { run, need } = fresh[0];
    if (fresh.length > 1) window.notify({ title: words.severalNeedYou(fresh.length) }, { name: 'overview' });
    // A run's name goes in the title, because Linux desktops read the body as markup.
    else window.notify({ title: run.slug, body: words[need] }, { name: 'run', id: run.id });
  }

  let board: Watch | undefined;
  link.on('state', (state) => {
    if (state !== 'connected') return;
    board?.stop();
    board = watch(link, { name: 'board' }, (event) => {
      if ('changes' in event) return announce(record(event.changes));
      needs.clear();
      record(event.snapshot);
    });
    board.started.catch(console.error);
  });
}
