import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { loginEnvironment } from './login.ts';

/** The environment of an app started from a launcher, for a user with these profiles. */
function launcherEnv(shell, profiles) {
  const home = createHome();
  onTestFinished(home.remove);
  home.write(profiles);
  return { HOME: home.path, SHELL: shell, PATH: '/usr/bin:/bin' };
}

const fish = spawnSync('sh', ['-c', 'command -v fish'], { encoding: 'utf8' }).stdout.trim();
const POSIX_PROFILE = `echo 'Welcome! PATH=/banner'; export PATH="$HOME/tools:$PATH" KEY='one\ntwo=三'`;
const FISH_PROFILE = `echo 'Welcome! PATH=/banner'; set -gx PATH $HOME/tools $PATH; set -gx KEY 'one\ntwo=三'`;

test.for([
  ['sh', '/bin/sh', { '.profile': POSIX_PROFILE }],
  ['bash', '/bin/bash', { '.bash_profile': POSIX_PROFILE, '.bash_logout': 'echo Goodbye' }],
  ['fish', fish, { '.config/fish/config.fish': FISH_PROFILE }],
])('reads what a %s profile sets, and not what it prints', async ([, shell, profiles], { skip }) => {
  skip(!shell, 'It is not installed.');
  const launch = launcherEnv(shell, profiles);
  const { env, complete } = await loginEnvironment(launch);
  expect(complete).toBe(true);
  expect(env.PATH.split(':')[0]).toBe(join(launch.HOME, 'tools'));
  expect(env.KEY).toBe('one\ntwo=三');
  expect(JSON.stringify(env)).not.toMatch(/Welcome|banner|Goodbye|SHLVL/);
});

test('keeps the PATH folders and the data folder that the app was started with', async () => {
  const launch = launcherEnv('/bin/sh', { '.profile': 'export PATH=/from-profile ZSW_ROOT=/from-profile' });
  const { env } = await loginEnvironment({ ...launch, PATH: '/venv/bin', ZSW_ROOT: '/chosen' });
  expect(env).toMatchObject({ PATH: '/from-profile:/venv/bin', ZSW_ROOT: '/chosen' });
});

test('leaves out what Electron sets, unless the profile sets it too', async () => {
  const launch = launcherEnv('/bin/sh', { '.profile': 'export GDK_BACKEND=wayland' });
  const { env } = await loginEnvironment({ ...launch, GDK_BACKEND: 'x11', CHROME_DESKTOP: 'zsw.desktop' });
  expect(env.GDK_BACKEND).toBe('wayland');
  expect(env).not.toHaveProperty('CHROME_DESKTOP');
});

test('does not wait for a daemon that the profile starts', async () => {
  const { env } = await loginEnvironment(launcherEnv('/bin/sh', { '.profile': 'sleep 600 & export DAEMON=$!' }));
  expect(process.kill(Number(env.DAEMON), 'SIGKILL')).toBe(true);
});

test('gives up on a profile that hangs, and ends what it was running', async () => {
  const launch = launcherEnv('/bin/sh', { '.profile': `sh -c 'echo $$ > ~/pid; exec sleep 600'` });
  expect(await loginEnvironment(launch, 3000)).toEqual({ env: launch, complete: false });
  const pid = readFileSync(join(launch.HOME, 'pid'), 'utf8').trim();
  await expect.poll(() => spawnSync('ps', ['-o', 'args=', '-p', pid]).stdout.toString()).not.toContain('sleep 600');
});

test('hangs up on a profile that is still running when the app quits', async () => {
  const launch = launcherEnv('/bin/sh', {
    '.profile': `sh -c 'trap "echo hung up > ~/said; exit" HUP; kill -USR2 $APP; sleep 5 & wait'`,
  });
  const app = `
    import { loginEnvironment } from '${new URL('login.ts', import.meta.url)}';
    process.on('SIGUSR2', () => process.exit());
    await loginEnvironment({ ...process.env, APP: process.pid });`;
  spawnSync(process.execPath, ['--input-type=module', '-e', app], { env: launch });
  await expect.poll(() => readFileSync(join(launch.HOME, 'said'), 'utf8')).toBe('hung up\n');
});

test.for([
  ['is missing', '/no/such/shell', ''],
  ['is named like a folder', '/bin/sh/', ''],
  ['exits early', '/bin/sh', 'exit 1'],
])("falls back to the app's environment when the shell %s", async ([, shell, profile]) => {
  const launch = launcherEnv(shell, { '.profile': profile });
  expect(await loginEnvironment(launch)).toEqual({ env: launch, complete: false });
});
