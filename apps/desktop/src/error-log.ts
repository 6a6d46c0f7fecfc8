import { appendFile } from 'node:fs';
import { format } from 'node:util';

/** Makes `console.error` write to the host's log, as a headless host's does. An app may have no terminal. */
export function logErrorsTo(file: string): void {
  console.error = (...parts: unknown[]): void => {
    appendFile(file, `${new Date().toISOString()} ${format(...parts)}\n`, { mode: 0o600 }, () => {});
  };
  // Unhandled, one would end the host's thread with all its runs, or block the main thread with a dialog.
  process.on('uncaughtException', (error) => console.error(error));
  process.on('unhandledRejection', (reason) => console.error(reason));
}
