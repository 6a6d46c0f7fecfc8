import { type Need, runsOf } from '@zsw/ui/sort-board';
import { app, dialog } from 'electron';
import type { LiveBoard } from './board.ts';
import type { HostLink } from './host-link.ts';
import type { MainWindow } from './main-window.ts';
import type { SavedState } from './saved-state.ts';
import { type Words, wordsFor } from './words.ts';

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

/** A run that joins a row is news too. */
const newsOf = (needs: Need[]): Set<string> =>
  new Set(needs.flatMap((need) => runsOf(need).map(({ id, endedAt }) => `${need.type} ${id} ${endedAt}`)));

/** Without a Dock, a windowless app stays only for live runs, and for what they leave that the user has not seen. */
function leaveOnceIdle(link: HostLink, board: LiveBoard, window: MainWindow, saved: SavedState): void {
  let seen = new Set<string>();

  app.on('window-all-closed', () => {
    seen = newsOf(board.current.needs);
    board.sortNow();
    const { stillWorking, stillWorkingDetail } = wordsFor(saved);
    if (board.current.live.length > 0) window.notify({ title: stillWorking, body: stillWorkingDetail });
  });
  board.on('change', async ({ live, needs }) => {
    if (window.current || live.length > 0 || !newsOf(needs).isSubsetOf(seen)) return;
    // The board may not have heard of a run that has only just started.
    if ((await link.runsAtStake()) === 0 && !window.current) app.quit();
  });
}

export function manageQuitting(link: HostLink, board: LiveBoard, window: MainWindow, saved: SavedState): void {
  const quitNow = askBeforeQuitting(link, saved);
  // `zsw host stop` means stop: starting another host here would undo it.
  link.on('embeddedHostStopped', quitNow);
  // Chromium's handlers would ask the question, of nobody. Node installs its own for a signal's first listener only,
  // and electron-store has added one before Chromium's.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(signal).on(signal, quitNow);
  if (process.platform !== 'darwin') leaveOnceIdle(link, board, window, saved);
}
