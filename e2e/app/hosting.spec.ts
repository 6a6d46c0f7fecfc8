import { mkdir, readFile, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { dataPaths, findHost } from '@zsw/core/client';
import { expect, test } from '../support/app.ts';
import { evaluateInHost } from '../support/host-thread.ts';
import { closeWindow, hostOf, intercept, invoke, startHeldAgent, windowCount } from '../support/shell.ts';

const statusOf = async (world, id) => (await (await world.connect()).call('runs.get', { id })).status;
const readLog = (env) => readFile(dataPaths(env).hostLog, 'utf8').catch(String);
const askToQuit = (electron) => electron.evaluate(({ app }) => void setTimeout(() => app.quit()));

test('the app is the host, and `zsw host stop` quits it', async ({ app, page, world }) => {
  const id = await startHeldAgent(page, world);
  expect((await world.zsw(['host', 'status'])).json).toMatchObject({ kind: 'desktop', pid: app.pid });
  expect((await world.zsw(['host', 'stop'])).code).toBe(0);
  expect(await app.exited).toEqual([0, null]);
  expect(await findHost(world.home.env)).toBeNull();
  expect(await statusOf(world, id)).toBe('lost');
});

test("beside a headless host, the app shows that host's runs and takes over when it leaves", async ({
  launch,
  world,
}) => {
  await world.zsw(['start', '--slug', 'from-before', '--task', '«hold held»']);
  const { page, pid } = await launch();
  await expect(page.getByText('from-before').first()).toBeVisible();
  expect((await hostOf(page)).kind).toBe('headless');

  await world.zsw(['host', 'stop']);
  await expect.poll(() => hostOf(page)).toMatchObject({ kind: 'desktop', pid });
  await world.zsw(['start', '--slug', 'from-after', '--task', '«hold held»']);
  await expect(page.getByText('from-after').first()).toBeVisible();
});

test("quitting asks nothing when the live runs are a headless host's", async ({ launch, world }) => {
  await world.connect();
  const { page, electron, exited } = await launch();
  const id = await startHeldAgent(page, world);
  await askToQuit(electron);
  await exited;
  expect(await statusOf(world, id)).toBe('running');
});

test('quitting with live runs asks first', async ({ app, page, world }) => {
  const id = await startHeldAgent(page, world);
  const questions = await intercept(app.electron, 'dialog', 'showMessageBox', { response: 0 });
  await askToQuit(app.electron);
  await expect.poll(questions).toMatchObject([{ message: 'Quit and interrupt a live run?' }]);
  expect((await invoke(page, 'runs.get', { id })).value.status).toBe('running');

  await intercept(app.electron, 'dialog', 'showMessageBox', { response: 1 });
  await askToQuit(app.electron);
  expect(await app.exited).toEqual([0, null]);
  expect(await statusOf(world, id)).toBe('lost');
});

test('a signal quits without asking, and the runs are kept', async ({ app, page, world }) => {
  const id = await startHeldAgent(page, world);
  process.kill(app.pid, 'SIGTERM');
  expect(await app.exited).toEqual([0, null]);
  expect(await statusOf(world, id)).toBe('lost');
});

test('closing the window leaves runs going, and the app leaves after them', async ({ app, page, world }) => {
  test.skip(process.platform === 'darwin', 'There, an app stays in the Dock.');
  const id = await startHeldAgent(page, world);
  await closeWindow(app.electron);
  await expect.poll(() => windowCount(app.electron)).toBe(0);
  expect((await world.zsw(['host', 'status'])).json.pid).toBe(app.pid);
  world.model.release('held');
  expect(await app.exited).toEqual([0, null]);
  expect(await statusOf(world, id)).toBe('closed');
});

test('with the window closed, the app stays for a run that fails as an earlier one did', async ({ launch, world }) => {
  await world.zsw(['start', '--wait', '--task', '«fail 400»']);
  await world.zsw(['start', '--task', '«hold held»«fail 400»']);
  const { page, electron } = await launch();
  await expect(page).toHaveTitle('(1) zsw');
  const toolTips = await electron.evaluateHandle(({ Tray }) => {
    const texts = [];
    Tray.prototype.setToolTip = (text) => texts.push(text);
    return texts;
  });
  const quits = await intercept(electron, 'app', 'quit');
  await closeWindow(electron);
  world.model.release('held');
  await expect.poll(() => toolTips.evaluate((texts) => texts.at(-1))).toBe('zsw: 0 running · 1 needs you');
  expect(await quits()).toEqual([]);
  await electron.evaluate(({ app }) => void setTimeout(() => app.exit()));
});

test('a stray error in the app is logged, and runs go on', async ({ app, page, world }) => {
  const id = await startHeldAgent(page, world);
  await app.electron.evaluate(() => void setTimeout(() => JSON.parse('stray')));
  await evaluateInHost(app.electron, "void setTimeout(() => JSON.parse('astray'))");
  await expect.poll(() => readLog(world.home.env)).toContain('"stray"');
  await expect.poll(() => readLog(world.home.env)).toContain('"astray"');
  world.model.release('held');
  expect((await invoke(page, 'runs.wait', { ids: [id] })).value[0].status).toBe('closed');
});

test("when the app's own host dies, another takes over and the window says so", async ({ app, page, world }) => {
  const id = await startHeldAgent(page, world);
  await evaluateInHost(app.electron, 'void setTimeout(() => process.exit(1), 100)');
  await expect(page.getByText('another has taken over').first()).toBeVisible();
  expect(await hostOf(page)).toMatchObject({ kind: 'desktop', pid: app.pid });
  expect((await invoke(page, 'runs.get', { id })).value.status).toBe('lost');
});

test('a host that cannot start is explained in the window and in the log', async ({ launch, world }) => {
  const ZSW_ROOT = join(world.home.path, 'long'.repeat(30));
  world.home.write({ '.profile': `export ZSW_ROOT=${ZSW_ROOT}` });
  const { page } = await launch();
  expect((await invoke(page, 'host.status')).failure).toMatchObject({ code: 'host_unavailable' });
  await expect(page.getByText('too long to hold a socket').first()).toBeVisible();
  await expect.poll(() => readLog({ ZSW_ROOT })).toContain('too long to hold a socket');
});

test('a database that cannot be opened is named once, and the window goes on when it is mended', async ({
  launch,
  world,
}) => {
  const { database } = dataPaths(world.home.env);
  await mkdir(database, { recursive: true });
  // The page is then up before the host fails.
  world.home.write({ '.profile': 'until [ -e ~/go ]; do sleep 0.1; done' });
  const { page } = await launch();
  await expect(page.getByText('Connecting…')).toBeVisible();
  world.home.write({ go: '' });
  const complaints = page.getByText(`${database} cannot be opened.`);
  await expect(complaints.first()).toBeVisible();
  await rmdir(database);
  await expect(page.getByText('No runs yet')).toBeVisible();
  await expect(complaints).toHaveCount(0);
});
