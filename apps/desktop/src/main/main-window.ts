import { join } from 'node:path';
import { launchDirectory } from '@zsw/ui/serving';
import type { ShellCommand } from '@zsw/ui/shell';
import { BrowserWindow, Notification, nativeTheme, type Rectangle, screen } from 'electron';
import { type Events, LAUNCH_DIRECTORY_FLAG } from '../channels.ts';
import { iconFile } from './icons.ts';
import { PAGE_URL } from './page.ts';
import type { SavedState } from './saved-state.ts';

const DEFAULT_SIZE = { width: 1360, height: 860 };

/** The display that the window was last on may be gone. */
function isOnScreen(bounds: Rectangle): boolean {
  const { x, y, width, height } = screen.getDisplayMatching(bounds).workArea;
  return bounds.x < x + width && bounds.x + bounds.width > x && bounds.y < y + height && bounds.y + bounds.height > y;
}

/** The app's one window, which may be closed and opened again. */
export class MainWindow {
  current: BrowserWindow | null = null;
  readonly #saved: SavedState;
  /** Held because one that is collected no longer reports a click. */
  #notification: Notification | null = null;

  constructor(saved: SavedState) {
    this.#saved = saved;
  }

  /** Opens the window or brings it forward. */
  show(command?: ShellCommand): void {
    this.current ??= this.#create();
    if (this.current.isMinimized()) this.current.restore();
    this.current.show();
    if (!command) return;
    const { webContents } = this.current;
    if (webContents.isLoading()) webContents.once('did-stop-loading', () => this.send('command', command));
    else this.send('command', command);
  }

  /** Shows a system notification in place of the last one. A click on it opens the window. */
  notify(text: { title: string; body?: string }, command?: ShellCommand): void {
    this.#notification?.close();
    // macOS shows the app's icon by itself.
    const icon = process.platform === 'darwin' ? undefined : iconFile('tray');
    this.#notification = new Notification({ ...text, icon }).on('click', () => this.show(command));
    this.#notification.show();
  }

  send<Name extends keyof Events>(name: Name, payload: Events[Name]): void {
    const page = this.current?.webContents;
    if (page && !page.isDestroyed() && !page.isCrashed()) page.send(name, payload);
  }

  #create(): BrowserWindow {
    const placement = this.#saved.get('placement');
    const directory = launchDirectory();
    const window = new BrowserWindow({
      ...(placement && isOnScreen(placement.bounds) ? placement.bounds : DEFAULT_SIZE),
      minWidth: 900,
      minHeight: 560,
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#0f1115' : '#ffffff',
      webPreferences: {
        preload: join(import.meta.dirname, 'preload.cjs'),
        additionalArguments: directory ? [LAUNCH_DIRECTORY_FLAG + encodeURIComponent(directory)] : [],
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    });
    if (placement?.maximized) window.maximize();
    // Given to the constructor, the icon would hold up the page. On macOS a window has none.
    window.webContents.once(
      'did-stop-loading',
      () => process.platform === 'darwin' || window.setIcon(iconFile('tray')),
    );
    window.on('close', () => {
      this.#saved.set('placement', { bounds: window.getNormalBounds(), maximized: window.isMaximized() });
    });
    window.on('closed', () => {
      this.current = null;
    });
    window.loadURL(PAGE_URL).catch(console.error);
    return window;
  }
}
