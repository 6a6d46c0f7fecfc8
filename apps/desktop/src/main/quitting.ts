import { app, dialog } from 'electron';
import type { HostLink } from './host-link.ts';
import type { MainWindow } from './main-window.ts';
import type { SavedState } from './saved-state.ts';
import { type Words, wordsFor } from './words.ts';

const IDLE_CHECK_MS = 5000;

async function confirmInterrupting(runs: number, words: Words): Promise<boolean> {
  const { response } = await dialog.showMessageBox({
    type: 'question',
    message: words.quitQuestion(runs),
    detail: words.quitDetail,
    buttons: [words.stay, words.quit],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

/** Gives a function that quits without asking. */
function askBeforeQuitting(link: HostLink, saved: SavedState): () => void {
  let stage: 'open' | 'asking' | 'stopping' | 'stopped' = 'open';

  async function stopAndQuit(): Promise<void> {
    if (stage === 'stopping' || stage === 'stopped') return;
    stage = 'stopping';
    await link.close().catch(console.error);
    stage = 'stopped';
    app.quit();
  }

  app.on('before-quit', async (event) => {
    if (stage === 'stopped') return;
    event.preventDefault();
    if (stage !== 'open') return;
    stage = 'asking';
    const runs = await link.runsAtStake();
    if (runs === 0 || (await confirmInterrupting(runs, wordsFor(saved)))) await stopAndQuit();
    else if (stage === 'asking') stage = 'open';
  });
  return stopAndQuit;
}

/** Without a Dock, nothing shows that a windowless app is there, so it stays only as long as its runs need it. */
function leaveOnceIdle(link: HostLink, window: MainWindow, saved: SavedState): void {
  let nextCheck: NodeJS.Timeout | undefined;

  /** True if it stays for its runs. */
  async function check(): Promise<boolean> {
    const runs = await link.runsAtStake();
    clearTimeout(nextCheck);
    if (window.current) return false;
    if (runs === 0) app.quit();
    else nextCheck = setTimeout(check, IDLE_CHECK_MS);
    return runs > 0;
  }

  app.on('window-all-closed', async () => {
    if (process.platform === 'darwin' || !(await check())) return;
    const { stillWorking, stillWorkingDetail } = wordsFor(saved);
    window.notify({ title: stillWorking, body: stillWorkingDetail });
  });
}

export function manageQuitting(link: HostLink, window: MainWindow, saved: SavedState): void {
  const quitNow = askBeforeQuitting(link, saved);
  // `zsw host stop` means stop: starting another host here would undo it.
  link.on('embeddedHostStopped', quitNow);
  // Chromium's handlers would ask the question, of nobody. Node installs its own for a signal's first listener only,
  // and electron-store has added one before Chromium's.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(signal).on(signal, quitNow);
  leaveOnceIdle(link, window, saved);
}
