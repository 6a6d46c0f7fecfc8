import type { ConsoleKind, Run, TerminalSize } from '@zsw/core/contract';
import { watch } from '@zsw/core/contract/connection';
import { ZswError } from '@zsw/core/contract/errors';
import { host } from '../host.ts';
import { print } from '../output/index.ts';
import { inert } from '../output/inert.ts';
import { listRow } from '../output/records.ts';
import { needsOf } from './needs.ts';

const MAX_SIZE = 1000;
const REDRAW_MS = 100;
/** What a program that was ended from outside may have left on: keyboard protocols, mouse, pasting, a hidden cursor. */
const RESET_MODES = '\x1b[<u\x1b[>4;0m\x1b[?1000;1002;1003;1004;1006;2004l\x1b[?1047l\x1b[?25h\x1b[0m';

const { stdout } = process;

const size = () => ({
  columns: Math.min(Math.max(stdout.columns || 80, 2), MAX_SIZE),
  rows: Math.min(stdout.rows || 24, MAX_SIZE),
});

/** The interface knows nothing of zsw's approvals and would only seem to hang, so they are drawn over its top. */
function requestBanner(id: string, redraw: () => void): (runs: Run[]) => void {
  let shown: string | undefined;
  return (runs) => {
    const run = runs.find((each) => each.id === id);
    const [need] = run?.requests[0] ? needsOf(run) : [];
    if (!run || need?.key === shown) return;
    shown = need?.key;
    if (!need) return redraw();
    const lines = [...inert(need.text).split('\n'), 'Answer in another terminal, or in the app.'];
    stdout.write(`\x07\x1b7\x1b[H\x1b[0;7m${lines.map((line) => `${line}\x1b[K`).join('\r\n')}\x1b[0m\x1b8`);
  };
}

/** Lends this terminal to a run's console until that ends. */
export async function useConsole(typedId: string, kind: ConsoleKind): Promise<void> {
  // Read here, not as the module loads: opening it would slow every command.
  const { stdin } = process;
  if (!stdin.isTTY || !stdout.isTTY) {
    throw new ZswError('invalid_input', 'This command needs a terminal.', 'Run it in one, without pipes.');
  }
  const client = await host();
  const id = typedId.trim().toLowerCase();
  // Held back until the console is known to be ours, and not one that was open already.
  let held: string | null = '';
  const watches = [
    watch(client, { name: 'console', id }, (event) => {
      const text = 'snapshot' in event ? event.snapshot : event.changes;
      if (held === null) stdout.write(text);
      else held += text;
    }),
  ];
  await watches[0]?.started;
  await client.call('console.open', { id, kind, ...size() });

  // If the host has gone, the wait below says so.
  const type = (keys: string): void => void client.call('console.write', { id, keys }).catch(() => {});
  const resizeTo = (to: TerminalSize) => client.call('console.resize', { id, ...to }).catch(() => {});
  const resize = (): void => void resizeTo(size());
  // A change of size is the one thing that makes any interface draw itself afresh.
  const redraw = (): void =>
    void resizeTo({ ...size(), columns: size().columns - 1 }).then(() => setTimeout(resize, REDRAW_MS).unref());
  const announce = requestBanner(id, redraw);
  stdin.setRawMode(true).setEncoding('utf8').on('data', type);
  stdout.on('resize', resize).write(held);
  held = null;
  if (kind === 'engine') {
    watches.push(
      watch(client, { name: 'run', id }, (event) =>
        announce(('snapshot' in event ? event.snapshot : event.changes).runs),
      ),
    );
  }
  const [run] = await Promise.all([client.call('console.wait', { id }), watches[1]?.started]).finally(() => {
    for (const { stop } of watches) stop();
    stdin.setRawMode(false).off('data', type).pause();
    stdout.off('resize', resize).write(RESET_MODES);
  });
  await print(listRow(run), ({ standing }) => standing(run));
}
