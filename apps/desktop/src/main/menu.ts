import type { ShellCommand } from '@zsw/ui/shell';
import { app, type MenuItemConstructorOptions as Item, Menu } from 'electron';
import { installCommandItem } from './install-command.ts';
import type { Login } from './login.ts';
import type { MainWindow } from './main-window.ts';
import type { SavedState } from './saved-state.ts';
import { type Role, type Words, wordsFor } from './words.ts';

const SEPARATOR: Item = { type: 'separator' };
const IS_MAC = process.platform === 'darwin';

/** Electron's own labels are English in every language, so its ready-made menus are spelled out here. */
const roles = (words: Words, ...names: Role[]): Item[] => names.map((role) => ({ role, label: words.roles[role] }));

function menuTemplate(words: Words, window: MainWindow, login: Promise<Login>): Item[] {
  const opens = (name: Exclude<ShellCommand['name'], 'run'>, label: string, key?: string): Item => ({
    id: name,
    label,
    accelerator: key && `CmdOrCtrl+${key}`,
    click: () => window.show({ name }),
  });
  const group = (...names: Role[]): Item[] => [SEPARATOR, ...roles(words, ...names)];
  const settings = opens('settings', words.settings, ',');
  const macAppMenu: Item = {
    role: 'appMenu',
    submenu: [
      ...roles(words, 'about'),
      settings,
      ...group('services'),
      ...group('hide', 'hideOthers', 'unhide'),
      ...group('quit'),
    ],
  };
  return [
    ...(IS_MAC ? [macAppMenu] : []),
    {
      label: words.file,
      submenu: [
        opens('new-run', words.newRun, 'N'),
        installCommandItem(words, login),
        ...(IS_MAC ? group('close') : [settings, ...group('close', 'quit')]),
      ],
    },
    { label: words.edit, submenu: [...roles(words, 'undo', 'redo'), ...group('cut', 'copy', 'paste', 'selectAll')] },
    {
      label: words.view,
      submenu: [
        opens('overview', words.overview, '1'),
        opens('review', words.review, '2'),
        opens('history', words.history, '3'),
        opens('usage', words.usage, '4'),
        opens('library', words.library, '5'),
        opens('palette', words.palette, 'K'),
        ...group('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
        ...group('reload', 'toggleDevTools'),
      ],
    },
    {
      role: 'windowMenu',
      label: words.window,
      submenu: IS_MAC ? roles(words, 'minimize', 'zoom', 'front') : roles(words, 'minimize'),
    },
    { role: 'help', label: words.help, submenu: [opens('shortcuts', words.shortcuts)] },
  ];
}

/** Electron shows nothing on a right click unless the app does. */
function offerEditingMenu(saved: SavedState): void {
  app.on('web-contents-created', (_event, page) => {
    page.on('context-menu', (_event, { isEditable, selectionText }) => {
      const names: Role[] = isEditable ? ['cut', 'copy', 'paste', 'selectAll'] : ['copy'];
      if (isEditable || selectionText) Menu.buildFromTemplate(roles(wordsFor(saved), ...names)).popup();
    });
  });
}

export function installMenu(window: MainWindow, saved: SavedState, login: Promise<Login>): void {
  const build = (): void =>
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(wordsFor(saved), window, login)));
  // Made before the first window, it would hold up the page.
  app.once('web-contents-created', (_event, page) => page.once('did-stop-loading', build));
  saved.onDidChange('preferences', (now, before) => now?.language !== before?.language && build());
  offerEditingMenu(saved);
}
