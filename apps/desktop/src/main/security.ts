import { app, session, shell } from 'electron';

function openInBrowser(url: string): void {
  const protocol = URL.parse(url)?.protocol;
  if (protocol === 'http:' || protocol === 'https:') shell.openExternal(url).catch(console.error);
}

/** The page shows what agents write, so it may go nowhere and use nothing of the machine but "Copy". */
export function confinePages(): void {
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => {
      if (event.url !== contents.getURL()) event.preventDefault();
    });
    contents.setWindowOpenHandler(({ url }) => {
      openInBrowser(url);
      return { action: 'deny' };
    });
  });

  const isGranted = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  const { defaultSession } = session;
  defaultSession.setPermissionCheckHandler((_contents, permission) => isGranted(permission));
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(isGranted(permission)));
  // With a language set, Chromium downloads its dictionary even when checking is off.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
}
