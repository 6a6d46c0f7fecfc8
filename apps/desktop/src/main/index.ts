import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { dataPaths } from '@zsw/core/client';
import type { ShellCommand } from '@zsw/ui/shell';
import { app } from 'electron';
import { logErrorsTo } from '../error-log.ts';
import { callForAttention } from './attention.ts';
import { LiveBoard } from './board.ts';
import { HostLink } from './host-link.ts';
import { loginEnvironment } from './login.ts';
import { MainWindow } from './main-window.ts';
import { installMenu } from './menu.ts';
import { registerPageScheme, servePage } from './page.ts';
import { manageQuitting } from './quitting.ts';
import { answerPage } from './relay.ts';
import { openSavedState } from './saved-state.ts';
import { confinePages } from './security.ts';
import { standInTray } from './tray.ts';
import { tuneLaunch } from './tuning.ts';

const showRun = (id: unknown): ShellCommand | undefined =>
  typeof id === 'string' && id ? { name: 'run', id } : undefined;

async function run(runId: string): Promise<void> {
  // First, so that the user's profile is read while Chromium starts.
  const login = loginEnvironment(process.env);
  tuneLaunch();
  registerPageScheme();
  await app.whenReady();

  // No sooner: until now Chromium adds environment variables, which can crash a thread that is in glibc's `getenv`.
  const link = new HostLink(login);
  const saved = openSavedState();
  const window = new MainWindow(saved);
  const board = new LiveBoard(link);
  servePage();
  confinePages();
  answerPage(link, window, saved);
  installMenu(window, saved, login);
  callForAttention(board, window, saved);
  manageQuitting(link, board, window, saved);
  standInTray(board, window, saved);
  app.on('activate', () => window.show());
  app.on('second-instance', (_event, _argv, _cwd, sent) => window.show(showRun(Object(sent).runId)));
  window.show(showRun(runId));

  logErrorsTo(dataPaths((await login).env).hostLog);
  await link.open();
}

// Electron allows one instance for each `userData` folder, so this makes it one for each data folder.
const userData = join(dataPaths().state, 'desktop');
mkdirSync(userData, { recursive: true, mode: 0o700 });
app.setPath('userData', userData);

const runId = app.commandLine.getSwitchValue('run');
// Not awaited: the app only becomes ready once this module has finished.
if (app.requestSingleInstanceLock({ runId })) void run(runId);
else app.quit();
