import { appendFile } from 'node:fs';
import { format } from 'node:util';

/** Makes `console.error` write to the host's log, as a headless host's does. An app may have no terminal. */
export function logErrorsTo(file: string): void {
  console.error = (...parts: unknown[]): void => {
    appendFile(file, `${new Date().toISOString()} ${format(...parts)}\n`, { mode: 0o600 }, () => {});
  };
  // Electron would show a dialog that blocks this thread, and with it every run, until someone clicks.
  process.on('uncaughtException', (error) => console.error(error));
  process.on('unhandledRejection', (reason) => console.error(reason));
}
