import { outcomeOf, relayCall } from '@zsw/ui/serving';
import { app, dialog, ipcMain } from 'electron';
import type { Requests } from '../channels.ts';
import type { HostLink } from './host-link.ts';
import { recoverFromCrashes } from './incidents.ts';
import type { MainWindow } from './main-window.ts';
import { openPath } from './open-path.ts';
import { PAGE_ORIGIN } from './page.ts';
import type { SavedState } from './saved-state.ts';

/** Passes the page's calls to the host, and the feed of the page's own watches back. */
function relayCalls(link: HostLink, window: MainWindow): Requests['call'] {
  const watchIds = new Set<string>();
  const dropWatches = (): void => {
    for (const watchId of watchIds) link.call('feed.unwatch', { watchId }).catch(() => {});
    watchIds.clear();
  };
  // The connection outlives a page, so the host cannot tell when one has gone.
  app.on('web-contents-created', (_event, page) => {
    page.on('did-navigate', dropWatches).on('render-process-gone', dropWatches).on('destroyed', dropWatches);
  });
  link.onFeed((event) => watchIds.has(event.watchId) && window.send('feed', JSON.stringify(event)));

  return async (name, input) => {
    if (name === 'feed.watch') watchIds.add(Object(input).watchId);
    if (name === 'feed.unwatch') watchIds.delete(Object(input).watchId);
    return JSON.stringify(await relayCall(link.call, name, input));
  };
}

export function answerPage(link: HostLink, window: MainWindow, saved: SavedState): void {
  link.on('state', (state) => window.send('connection', state));

  const takeIncident = recoverFromCrashes();
  const requests: Requests = {
    call: relayCalls(link, window),
    reportConnection: () => window.send('connection', link.state),
    async pickDirectory() {
      if (!window.current) return null;
      const { filePaths } = await dialog.showOpenDialog(window.current, { properties: ['openDirectory'] });
      return filePaths[0] ?? null;
    },
    async takeIncidents() {
      const { complete } = await link.login;
      return [takeIncident(), complete ? null : ('no-profile' as const)].filter((incident) => incident !== null);
    },
    openPath: (path, where) => outcomeOf(() => openPath(path, where, link)),
    getPreferences: () => saved.get('preferences'),
    setPreferences: (changes) => saved.set('preferences', { ...saved.get('preferences'), ...changes }),
  };

  for (const [name, answer] of Object.entries(requests)) {
    ipcMain.handle(name, ({ senderFrame }, ...args) => {
      const isOwnPage = senderFrame?.origin === PAGE_ORIGIN && senderFrame === window.current?.webContents.mainFrame;
      if (!isOwnPage) throw new Error(`Only the app's own page may ask for ${name}.`);
      return answer(...args);
    });
  }
}
