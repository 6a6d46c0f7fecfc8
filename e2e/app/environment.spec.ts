import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { hostOf, intercept, invoke } from '../support/shell.ts';

const FROM_A_LAUNCHER = { env: { PATH: '/usr/bin:/bin' } };

for (const runner of ['appserver', 'spawn']) {
  test(`an agent on the ${runner} runner has the profile's tools and nothing of Electron`, async ({
    launch,
    world,
  }) => {
    world.home.write({ '.profile': 'echo Welcome; export PATH=~/tools:$PATH', 'tools/report': '#!/bin/sh\nenv' });
    chmodSync(join(world.home.path, 'tools/report'), 0o755);
    const { page } = await launch(FROM_A_LAUNCHER);
    const { value } = await invoke(page, 'agents.start', { task: '«run report»', cwd: world.repo, runner });
    const [{ output }] = (await invoke(page, 'runs.wait', { ids: [value.id] })).value;
    expect(output).toContain(`HOME=${world.home.path}`);
    expect(output).not.toMatch(/ELECTRON|CHROME_DESKTOP|GDK_BACKEND|NODE_ENV|DBUS_|Welcome/);
  });
}

test('the window opens while the profile is still running, and then goes by its PATH', async ({ launch, world }) => {
  world.home.write({ '.profile': 'until [ -e ~/go ]; do sleep 0.1; done; PATH=~/.local/bin:$PATH' });
  const { page, electron } = await launch(FROM_A_LAUNCHER);
  expect(await page.evaluate(() => new Promise(window.zsw.onConnection))).toBe('connecting');
  world.home.write({ go: '' });
  expect((await hostOf(page)).kind).toBe('desktop');

  const messages = await intercept(electron, 'dialog', 'showMessageBox');
  await expect.poll(() => electron.evaluate(({ Menu }) => Menu.getApplicationMenu() !== null)).toBe(true);
  await electron.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('install-command').click());
  await expect.poll(messages).toMatchObject([{ message: expect.stringContaining('.local/bin/zsw'), detail: '' }]);
});

test('quitting while the profile is still running hangs up on it', async ({ launch, world }) => {
  world.home.write({ '.profile': `sh -c 'trap "touch ~/hung-up; exit" HUP; touch ~/begun; sleep 600 & wait'` });
  const app = await launch();
  await expect.poll(() => existsSync(join(world.home.path, 'begun'))).toBe(true);
  await app.quit();
  await expect.poll(() => existsSync(join(world.home.path, 'hung-up'))).toBe(true);
});

test("what a profile or an editor starts can outlive the app, so it gets none of Chromium's descriptors", async ({
  launch,
  world,
}) => {
  test.skip(process.platform !== 'linux', 'Only Linux passes them on.');
  const { home, repo } = world;
  const listTo = (name) => `ls -l /proc/self/fd/ > ~/${name}.part; mv ~/${name}.part ~/${name}`;
  home.write({ '.profile': listTo('profile'), '.zsw/config.json': { editor: ['/bin/sh', '-c', listTo('editor')] } });
  const { page } = await launch();
  await page.evaluate((path) => window.zsw.openPath(path, 'editor'), repo);
  for (const file of ['profile', 'editor'].map((name) => join(home.path, name))) {
    await expect.poll(() => existsSync(file)).toBe(true);
    expect(readFileSync(file, 'utf8')).toContain(' 0 -> ');
    expect.soft(readFileSync(file, 'utf8')).not.toMatch(/\.pak|icudtl|socket:|eventfd|\(deleted\)/);
  }
});

test('a profile that fails is reported in the window, which works all the same', async ({ launch, world }) => {
  world.home.write({ '.profile': 'exit 1' });
  const { page } = await launch();
  await expect(page.getByText('zsw could not read your shell profile').first()).toBeVisible();
  await expect(page.getByText('No runs yet')).toBeVisible();
  await inspect(page, 'no-profile');
});
