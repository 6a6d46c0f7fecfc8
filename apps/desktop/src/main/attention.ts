import type { Run } from '@zsw/core/contract';
import type { ShellCommand } from '@zsw/ui/shell';
import { type Board, type Need, runsOf } from '@zsw/ui/sort-board';
import { app } from 'electron';
import type { LiveBoard } from './board.ts';
import type { MainWindow } from './main-window.ts';
import type { SavedState } from './saved-state.ts';
import { type Words, wordsFor } from './words.ts';

const groupOf = (run: Run): string | null => (run.kind === 'agent' ? run.attemptGroup : null);

/** How an attempt ended is news only once its rivals have ended too. */
function ripeNeeds({ needs, live }: Board): Need[] {
  const working = new Set(live.flatMap((run) => groupOf(run) ?? []));
  const hasRivals = (run: Run): boolean => working.has(groupOf(run) ?? '');
  return needs.filter((need) => need.type === 'request' || !runsOf(need).every(hasRivals));
}

/** A run's name goes in the title, because Linux desktops read a notification's body as markup. */
export function describeNeed(need: Need, words: Words): { title: string; body: string; command: ShellCommand } {
  const { length } = runsOf(need);
  const { run, type } = need;
  return {
    title: length > 1 && type !== 'attempts' ? words.runs(length) : run.slug,
    body: words[type],
    command: length > 1 ? { name: 'overview' } : { name: 'run', id: run.id },
  };
}

/** Counts the rows of "Needs you" on the app's icon, and notifies of each new one unless the window is in front. */
export function callForAttention(board: LiveBoard, window: MainWindow, saved: SavedState): void {
  /** Null until the first board, whose rows are not news. */
  let known: Set<string> | null = null;

  function announce([first, ...others]: Need[]): void {
    if (!first || window.current?.isFocused()) return;
    const words = wordsFor(saved);
    const { command, ...text } = describeNeed(first, words);
    if (others.length === 0) window.notify(text, command);
    else window.notify({ title: words.needYou(others.length + 1) }, { name: 'overview' });
  }

  board.on('change', (current) => {
    if (app.badgeCount !== current.needs.length) app.setBadgeCount(current.needs.length);
    const ripe = ripeNeeds(current);
    announce(ripe.filter(({ key }) => known?.has(key) === false));
    known = new Set(ripe.map(({ key }) => key));
  });
}
