import { appendFileSync } from 'node:fs';
import { format } from 'node:util';

/** Makes `console.error` write to the host's log, as a headless host's does. An app may have no terminal. */
export function logErrorsTo(file: string): void {
  console.error = (...parts: unknown[]): void => {
    try {
      // At once, since a thread's last error is the one that matters most.
      appendFileSync(file, `${new Date().toISOString()} ${format(...parts)}\n`, { mode: 0o600 });
    } catch {
      // There is nowhere else to say so.
    }
  };
  // Unhandled, one would end the host's thread with all its runs, or block the main thread with a dialog.
  process.on('uncaughtException', (error) => console.error(error));
  process.on('unhandledRejection', (reason) => console.error(reason));
}
