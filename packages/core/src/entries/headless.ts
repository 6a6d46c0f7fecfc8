import type { StartReport } from '../client/headless.ts';
import { toFailure } from '../contract/errors.ts';
import type { Environment } from '../contract/index.ts';
import { type Host, startHost } from '../host/index.ts';
import { forgetElectron } from '../system/node.ts';

/** The starter may have gone by now, which is no reason to stop. */
const report = (message: StartReport): Promise<unknown> =>
  new Promise((resolve) => (process.connected && process.send ? process.send(message, resolve) : resolve(null)));

forgetElectron();
// One run's stray error must not take the others down. This goes to host.log.
process.on('uncaughtException', (error) => console.error(new Date().toISOString(), error));
process.stderr.on('error', () => {});

let host: Host | null;
try {
  host = await startHost({ kind: 'headless', env: process.env as Environment });
} catch (error) {
  console.error(error);
  await report({ failure: toFailure(error) });
  process.exit(1);
}
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => host?.stop());
await report({ failure: null });
await host?.stopped;
process.exit(0);
