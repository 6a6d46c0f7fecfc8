import type { Run } from '@zsw/core/contract';
import { type Watch, watch } from '@zsw/core/contract/connection';
import { type Need, sortBoard } from '@zsw/ui/sort-board';
import { app } from 'electron';
import type { HostLink } from './host-link.ts';
import type { MainWindow } from './main-window.ts';
import type { SavedState } from './saved-state.ts';
import { wordsFor } from './words.ts';

/** The run's entries under "Needs you". */
const needsOf = (run: Run): Need[] => sortBoard([run]).needs;

/** Counts the runs that need the user on the app's icon, and notifies of new ones unless the window is in front. */
export function callForAttention(link: HostLink, window: MainWindow, saved: SavedState): void {
  const waiting = new Map<string, Need[]>();

  /** Gives the most pressing of its needs that are new. */
  function record(run: Run): Need | undefined {
    const known = waiting.get(run.id) ?? [];
    const needs = needsOf(run);
    if (needs.length > 0) waiting.set(run.id, needs);
    else waiting.delete(run.id);
    return needs.find(({ key }) => !known.some((need) => need.key === key));
  }

  function announce(fresh: Need[]): void {
    if (!fresh[0] || window.current?.isFocused()) return;
    const words = wordsFor(saved);
    const { run, type } = fresh[0];
    if (fresh.length > 1) window.notify({ title: words.severalNeedYou(fresh.length) }, { name: 'overview' });
    // A run's name goes in the title, because Linux desktops read the body as markup.
    else window.notify({ title: run.slug, body: words[type] }, { name: 'run', id: run.id });
  }

  let board: Watch | undefined;
  link.on('state', (state) => {
    if (state !== 'connected') return;
    board?.stop();
    board = watch(link, { name: 'board' }, (event) => {
      const isSnapshot = 'snapshot' in event;
      const { runs, removed } = isSnapshot ? event.snapshot : event.changes;
      if (isSnapshot) waiting.clear();
      for (const id of removed) waiting.delete(id);
      const fresh = runs.flatMap((run) => record(run) ?? []);
      if (app.badgeCount !== waiting.size) app.setBadgeCount(waiting.size);
      if (!isSnapshot) announce(fresh);
    });
    board.started.catch(console.error);
  });
}
