import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const require = createRequire(import.meta.url);

/** How to open the app from Node. If it is open already, its window comes forward instead. */
export function appLaunch(runId?: string): { file: string; args: string[] } {
  return {
    file: require('electron'),
    args: [
      // Chromium's sandbox refuses to run as root.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      dirname(require.resolve('@zsw/desktop/package.json')),
      ...(runId ? [`--run=${runId}`] : []),
    ],
  };
}
