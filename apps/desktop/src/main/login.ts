import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import { delimiter } from 'node:path';
import type { Environment } from '@zsw/core/contract';
import { spawn } from '@zsw/core/spawn';

/** Profiles that load nvm and conda take seconds. */
const PROFILE_LIMIT_MS = 10_000;

const SET_BY_ELECTRON =
  /^(ELECTRON_.*|CHROME_DESKTOP|ORIGINAL_XDG_CURRENT_DESKTOP|GDK_BACKEND|NO_AT_BRIDGE|FC_FONTATIONS|MallocNanoZone)$/;
/** These describe the shell that was asked, not the user. */
const SET_BY_SHELL = /^(_|SHLVL|PWD|OLDPWD)$/;

function without(env: NodeJS.ProcessEnv, names: RegExp): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name))) as Environment;
}

function parseVariables(listing: string): Environment {
  const pairs = listing.matchAll(/([^=\0]+)=([^\0]*)\0/g);
  return Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
}

/** Null if the shell is missing, fails or hangs. Some ways of failing to start it throw instead. */
async function askLoginShell(env: Environment, limitMs: number): Promise<Environment | null> {
  // The marks fence off whatever a profile prints. sh, bash, zsh and fish all read this line alike.
  const mark = randomUUID();
  const script = `/usr/bin/printf ${mark}; /usr/bin/env -0; /usr/bin/printf ${mark}`;
  // In a session of its own, an interactive shell cannot seize the terminal that started the app.
  const shell = spawn(env.SHELL || userInfo().shell || '/bin/sh', ['-i', '-l', '-c', script], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const { promise, resolve } = Promise.withResolvers<Environment | null>();
  const end = (signal: NodeJS.Signals): void => {
    if (shell.pid && shell.exitCode === null && shell.signalCode === null) process.kill(-shell.pid, signal);
  };
  const limit = setTimeout(() => {
    end('SIGKILL');
    resolve(null);
  }, limitMs);
  // If the app quits first. As when a terminal closes, the profile can still give up its locks.
  const hangUp = (): void => end('SIGHUP');
  process.once('exit', hangUp);
  let output = '';
  // A daemon that the profile starts keeps the pipe open, so the second mark is the end.
  shell.stdout.setEncoding('utf8').on('data', (text: string) => {
    output += text;
    const [, listing = '', rest] = output.split(mark);
    if (rest !== undefined) resolve(parseVariables(listing));
  });
  shell.once('error', () => resolve(null)).once('close', () => resolve(null));
  return promise.finally(() => {
    clearTimeout(limit);
    process.off('exit', hangUp);
  });
}

export interface Login {
  env: Environment;
  /** False if the shell gave no answer, which leaves the app's own environment. */
  complete: boolean;
}

/** What a new terminal would have. An app started from the Dock or a launcher gets neither PATH nor model keys. */
export async function loginEnvironment(appEnv: NodeJS.ProcessEnv, limitMs = PROFILE_LIMIT_MS): Promise<Login> {
  const launch = without(appEnv, SET_BY_ELECTRON);
  // Chromium's way of saying that it found no session bus.
  if (launch.DBUS_SESSION_BUS_ADDRESS === 'disabled:') delete launch.DBUS_SESSION_BUS_ADDRESS;
  const login = process.platform === 'win32' ? launch : await askLoginShell(launch, limitMs).catch(() => null);
  if (!login) return { env: launch, complete: false };
  // Debian's /etc/profile replaces PATH, which would lose what the starting terminal had added.
  const folders = [login.PATH, launch.PATH].flatMap((path) => path?.split(delimiter) ?? []);
  const env: Environment = { ...without(login, SET_BY_SHELL), PATH: [...new Set(folders)].join(delimiter) };
  if (launch.ZSW_ROOT) env.ZSW_ROOT = launch.ZSW_ROOT;
  return { env, complete: true };
}
