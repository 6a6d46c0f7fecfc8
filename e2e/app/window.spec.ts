import { appEnvironment, expect, test } from '../support/app.ts';
import {
  catchNotifications,
  closeWindow,
  hostOf,
  intercept,
  invoke,
  startHeldAgent,
  textsOf,
  windowCount,
} from '../support/shell.ts';

const { ELECTRON_OVERRIDE_DIST_PATH } = process.env;
const sizeOf = (electron) => electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize());

/** Gives `commands()`, all that the shell has asked the page to show from now on. */
async function recordCommands(page) {
  const commands = await page.evaluateHandle(() => {
    const seen = [];
    window.zsw.onCommand((command) => seen.push(command));
    return seen;
  });
  return () => commands.jsonValue();
}

const menuMade = (electron) =>
  expect.poll(() => electron.evaluate(({ Menu }) => Menu.getApplicationMenu() !== null)).toBe(true);

test('`zsw open --id` shows a run in the app that is open, opening its window if need be', async ({
  app,
  page,
  world,
}) => {
  const id = await startHeldAgent(page, world);
  const startAgain = () =>
    world.zsw(['open', '--id', id], { env: appEnvironment(world, { ELECTRON_OVERRIDE_DIST_PATH }) });
  const commands = await recordCommands(page);
  await startAgain();
  await expect.poll(commands).toEqual([{ name: 'run', id }]);
  expect(await windowCount(app.electron)).toBe(1);

  await closeWindow(app.electron);
  const [reopened] = await Promise.all([app.electron.waitForEvent('window'), startAgain()]);
  await expect(reopened.getByRole('heading', { level: 1 })).toContainText('held-agent');
  expect((await hostOf(reopened)).pid).toBe(app.pid);
});

test('size and preferences are remembered', async ({ launch }) => {
  const first = await launch();
  await first.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1010, 650));
  await expect.poll(() => first.page.evaluate(() => innerWidth)).toBe(1010);
  await first.page.evaluate(() => window.zsw.preferences.set({ theme: 'dark' }));
  await first.page.evaluate(() => window.zsw.preferences.set({ language: 'zh-CN' }));
  await first.quit();

  const { electron, page } = await launch();
  expect(await sizeOf(electron)).toEqual([1010, 650]);
  expect(await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(true);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('总览');
  await menuMade(electron);
  const labels = await electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu().items.flatMap((menu) => [menu, ...menu.submenu.items].map(({ label }) => label)),
  );
  expect(labels).toContain('历史');
  expect(labels.filter((label) => /^[ -~]+$/.test(label))).toEqual([]);
});

test('a damaged preferences file does not keep the app from opening', async ({ launch, world }) => {
  world.home.write({ '.zsw/state/desktop/window.json': '{"placement": {"bou' });
  const { page } = await launch();
  expect(await page.evaluate(() => window.zsw.preferences.get())).toEqual({});
});

test('the menu and the launch directory reach the page', async ({ app, page, world }) => {
  const commands = await recordCommands(page);
  await menuMade(app.electron);
  await app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('history').click());
  await expect.poll(commands).toEqual([{ name: 'history' }]);
  expect(await page.evaluate(() => window.zsw.launchDirectory)).toBe(world.repo);
});

test("a reloaded page does not get the old page's watches", async ({ page, world }) => {
  const watchBoard = (watchId) => invoke(page, 'feed.watch', { watchId, topic: { name: 'board' } });
  await watchBoard('old');
  await page.reload();
  const watchIds = await page.evaluateHandle(() => {
    const seen = [];
    window.zsw.onFeed((event) => event.changes && seen.push(event.watchId));
    return seen;
  });
  await watchBoard('new');
  await startHeldAgent(page, world);
  await expect.poll(() => watchIds.jsonValue()).toContain('new');
  expect(await watchIds.jsonValue()).not.toContain('old');
});

test('a crashed page comes back and says so, and runs go on meanwhile', async ({ app, page, world }) => {
  const id = await startHeldAgent(page, world);
  // Playwright gives up on a page that has crashed, so the new one is reached through the main process.
  const status = await app.electron.evaluate(async ({ BrowserWindow }, id) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const reloaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await reloaded;
    return (await webContents.executeJavaScript(`zsw.invoke('runs.get', { id: '${id}' })`)).value.status;
  }, id);
  expect(status).toBe('running');
  const pageText = () =>
    app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(pageText).toContain('The window crashed, and was reloaded');
});

test('after the app is killed, the next launch says so and offers its runs', async ({ app, page, launch, world }) => {
  await startHeldAgent(page, world);
  process.kill(app.pid, 'SIGKILL');
  await app.exited;
  const next = await launch();
  await expect(next.page.getByText('zsw ended without quitting last time').first()).toBeVisible();
  await expect(next.page.getByRole('region', { name: 'Needs you' })).toContainText('held-agent');
});

test('each row of "Needs you" is counted, and announced once while the window is behind', async ({
  app,
  page,
  world,
}) => {
  await hostOf(page);
  const badges = await intercept(app.electron, 'app', 'setBadgeCount');
  const shown = await catchNotifications(app.electron);
  const commands = await recordCommands(page);
  const { value } = await invoke(page, 'agents.start', { task: '«fail 400»', slug: 'doomed', cwd: world.repo });
  await expect.poll(() => textsOf(shown)).toEqual([['doomed', 'Failed']]);
  expect((await badges()).at(-1)).toBe(1);
  await shown.evaluate(([notification]) => notification.emit('click'));
  await expect.poll(commands).toEqual([{ name: 'run', id: value.id }]);

  await test.step('attempts at one task are announced when the last has ended', async () => {
    await shown.evaluate((all) => all.splice(0));
    const task = 'Try «call write {"path":"a.txt","content":"a"}»';
    await invoke(page, 'settings.update', { maxConcurrent: 1 });
    await invoke(page, 'agents.attempt', { task, slug: 'rivals', cwd: world.repo, attempts: 3 });
    await expect
      .poll(() => textsOf(shown))
      .toEqual([[expect.stringContaining('rivals'), 'Its attempts are ready to compare']]);
  });

  await test.step('forty runs that meet one expired login are announced with the first', async () => {
    await shown.evaluate((all) => all.splice(0));
    await invoke(page, 'settings.update', { maxConcurrent: 20 });
    const start = async () => (await invoke(page, 'agents.start', { task: '«fail 401»', cwd: world.repo })).value.id;
    await start();
    await expect.poll(() => textsOf(shown)).toHaveLength(1);
    await Promise.all(Array.from({ length: 39 }, start));
    const listed = async () => (await invoke(page, 'runs.list')).value.runs;
    const isBusy = ({ endedAt, waitingFor }) => !endedAt && waitingFor !== 'answer';
    await expect.poll(async () => (await listed()).filter(isBusy)).toEqual([]);
    await invoke(page, 'agents.start', { task: '«fail 404»', slug: 'unrelated', model: 'mock/m2', cwd: world.repo });
    await expect.poll(async () => (await textsOf(shown)).slice(1)).toEqual([['unrelated', 'Failed']]);
    expect((await badges()).at(-1)).toBe(4);
  });
});
