import { createRequire } from 'node:module';
import { spawn } from 'node-pty';
import { onTestFinished } from 'vitest';
import { CLI } from '../support/world.ts';

const { Terminal } = createRequire(import.meta.url)('@xterm/headless');

/** Runs the CLI under a real pty, and gives both its raw output and the screen that a terminal makes of it. */
export function inTerminal(world, args, { columns = 100, rows = 30, env = {} } = {}) {
  const terminal = new Terminal({ cols: columns, rows, allowProposedApi: true });
  // A pty can lose the last output of a process that exits, so the shell stays until the test is over.
  const script = 'trap : INT; "$@"; echo "[exit $?]"; read _';
  const pty = spawn('sh', ['-c', script, 'sh', process.execPath, CLI, ...args], {
    name: 'xterm-256color',
    cols: columns,
    rows,
    cwd: world.repo,
    env: { ...world.home.env, ...env },
  });
  onTestFinished(() => pty.kill());

  const lines = () => {
    const buffer = terminal.buffer.active;
    return Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row).translateToString(true));
  };
  const screen = () => lines().join('\n').trimEnd();
  const exit = Promise.withResolvers();
  let raw = '';
  pty.onData((text) => {
    raw += text;
    terminal.write(text, () => {
      const [, shown, code] = screen().match(/^(.*)\[exit (\d+)\]$/s) ?? [];
      if (code) exit.resolve({ code: Number(code), screen: shown.trimEnd(), raw });
    });
  });
  /** The terminal column at which `text` starts, in each line that has it. */
  const columnsOf = (text) =>
    lines().flatMap((line, row) => {
      if (!line.includes(text)) return [];
      const cells = terminal.buffer.active.getLine(row);
      return Array.from({ length: columns }).findLastIndex((_, x) => cells.translateToString(true, x).startsWith(text));
    });
  return Object.assign(exit.promise, { screen, columnsOf, type: (keys) => pty.write(keys) });
}
