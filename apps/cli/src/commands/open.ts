import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ZswError } from '@zsw/core/contract/errors';
import { command } from '../arguments/command.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';

const NO_ELECTRON = 'Electron is downloaded on first use, which needs the network. `zsw web` works without it.';

/** A missing library, a dead display and a sandbox that the system forbids all end the app at once. */
const EARLY_EXIT_MS = 2000;

async function spawnApp(runId: string | undefined): Promise<ChildProcess> {
  const { file, args } = (await import('@zsw/desktop/launch')).appLaunch(runId);
  const { spawn } = await import('node:child_process');
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(file, args, { env, detached: true, stdio: 'ignore' });
  await once(app, 'spawn');
  return app;
}

async function launchApp(runId: string | undefined): Promise<void> {
  const app = await spawnApp(runId).catch((error: Error) => {
    throw new ZswError('app_unavailable', `The app could not start: ${error.message}`, NO_ELECTRON);
  });
  await Promise.race([once(app, 'exit'), sleep(EARLY_EXIT_MS, undefined, { ref: false })]);
  app.unref();
  // It exits 0 after handing over to an app that is open already.
  const failure = app.signalCode || app.exitCode;
  if (!failure) return;
  const remedy = `Run \`${app.spawnargs.map((word) => `'${word}'`).join(' ')}\` to see why, or use \`zsw web\`.`;
  throw new ZswError('app_unavailable', `The app ended as it started (${failure}).`, remedy);
}

function checkCanOpen({ ZSW_NESTED, DISPLAY, WAYLAND_DISPLAY }: NodeJS.ProcessEnv): void {
  if (ZSW_NESTED) throw new ZswError('nested_call', 'An agent cannot open the app.', 'Ask the user to open it.');
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) {
    throw new ZswError('app_unavailable', 'There is no display to open the app on.', 'Use `zsw web` and a browser.');
  }
}

export const openCommand = command('open', 'Open the app, or bring its window forward', ['zsw open --id sa-1a2b3c4d'])
  .option('--id <id>', 'show this run')
  .action(async ({ id }) => {
    checkCanOpen(process.env);
    const run = id === undefined ? undefined : await call('runs.get', { id });
    await launchApp(run?.id);
    await print({ launched: true }, () => 'Opening the app.');
  });
