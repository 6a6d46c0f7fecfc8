import type { Board } from '@zsw/ui/sort-board';
import { app, Menu, Tray } from 'electron';
import { describeNeed } from './attention.ts';
import type { LiveBoard } from './board.ts';
import { iconFile, iconWithCount } from './icons.ts';
import type { MainWindow } from './main-window.ts';
import type { SavedState } from './saved-state.ts';
import { type Words, wordsFor } from './words.ts';

const MAX_LISTED_NEEDS = 8;
const IS_MAC = process.platform === 'darwin';

function contentOf({ live, needs }: Board, words: Words) {
  return {
    summary: [words.running(live.length), ...(needs.length > 0 ? [words.needYou(needs.length)] : [])].join(' · '),
    count: needs.length || live.length,
    needs: needs.slice(0, MAX_LISTED_NEEDS).map((need) => describeNeed(need, words)),
  };
}

function draw(tray: Tray, { summary, count, needs }: ReturnType<typeof contentOf>, words: Words, window: MainWindow) {
  if (IS_MAC) tray.setTitle(count > 0 ? String(count) : '');
  else tray.setImage(count > 0 ? iconWithCount(count, needs.length > 0 ? 'attention' : 'accent') : iconFile('tray'));
  tray.setToolTip(`zsw: ${summary}`);
  tray.setContextMenu(
    Menu.buildFromTemplate([
      { label: summary, enabled: false },
      // A single ampersand would mark a shortcut key.
      ...needs.map(({ title, body, command }) => ({
        label: `${title.replaceAll('&', '&&')}: ${body}`,
        click: () => window.show(command),
      })),
      { type: 'separator' },
      { label: words.open, click: () => window.show() },
      { label: words.quit, click: () => app.quit() },
    ]),
  );
}

/** While the window is closed, a tray item counts what needs the user or, if nothing does, what is running. */
export function standInTray(board: LiveBoard, window: MainWindow, saved: SavedState): void {
  let tray: Tray | null = null;
  let drawn = '';

  board.on('change', (current) => {
    if (window.current && !tray) return;
    const words = wordsFor(saved);
    const content = contentOf(current, words);
    // A new menu would close the one that the user has open.
    if (tray ? JSON.stringify(content) === drawn : content.count === 0) return;
    drawn = JSON.stringify(content);
    // On macOS a click opens the menu.
    tray ??= new Tray(iconFile(IS_MAC ? 'trayTemplate' : 'tray')).on('click', () => IS_MAC || window.show());
    draw(tray, content, words, window);
  });
  app.on('window-all-closed', () => board.sortNow());
  // In a Linux StatusNotifier tray, a destroyed item stays on show, dead, and no later one works. So there it is kept.
  if (process.platform === 'linux') return;
  app.on('browser-window-created', () => {
    tray?.destroy();
    tray = null;
  });
}
