import { writeFile } from 'node:fs/promises';
import { expect, test } from '../../support/app.ts';
import { catchNotifications, closeWindow, intercept, invoke, textsOf } from '../../support/shell.ts';

/** Gives a handle to what the real tray item was last told to show. */
const watchTray = (electron) =>
  electron.evaluateHandle(({ Tray }) => {
    const shown = {};
    for (const name of ['setImage', 'setToolTip', 'setContextMenu']) {
      const original = Tray.prototype[name];
      Tray.prototype[name] = function (value) {
        Object.assign(shown, { item: this, [name]: value });
        original.call(this, value);
      };
    }
    return shown;
  });

test('work goes on behind a tray item, and carries on after a quit', async ({ launch, world }, testInfo) => {
  const { page, electron, exited } = await launch();
  const tray = await watchTray(electron);
  const notifications = await catchNotifications(electron);
  const toolTip = () => tray.evaluate((shown) => shown.setToolTip);
  const choose = (label) =>
    tray.evaluate((shown, label) => shown.setContextMenu.items.find((item) => item.label === label).click(), label);
  const saveIcon = async (name) => {
    const png = await tray.evaluate((shown) => shown.setImage.toPNG().toString('base64'));
    await writeFile(testInfo.outputPath(`${name}.png`), png, 'base64');
    return png;
  };
  const start = (slug, task, more?) => invoke(page, 'agents.start', { slug, task, cwd: world.repo, ...more });
  await start('quick-fix', '«hold quick»«call write {"path":"fix.txt","content":"fixed"}»', { worktree: true });
  const { value: slow } = await start('slow-audit', '«hold slow»«say Audited.»');
  await Promise.all([world.model.reached('quick'), world.model.reached('slow')]);

  await test.step('the tray counts what runs, then what needs the user', async () => {
    await closeWindow(electron);
    await expect.poll(toolTip).toBe('zsw: 2 running');
    const running = await saveIcon('tray-running');
    world.model.release('quick');
    await expect.poll(toolTip).toBe('zsw: 1 running · 1 needs you');
    expect(await saveIcon('tray-needs-you')).not.toBe(running);
    expect((await textsOf(notifications)).slice(1)).toEqual([['quick-fix', 'Has changes to review']]);
  });

  await test.step('its menu opens the run, and the item goes where another can be made', async () => {
    const [window] = await Promise.all([electron.waitForEvent('window'), choose('quick-fix: Has changes to review')]);
    await expect(window.getByRole('heading', { level: 1 })).toContainText('quick-fix');
    expect(await tray.evaluate(({ item }) => item.isDestroyed())).toBe(process.platform !== 'linux');
  });

  await test.step('quitting from the tray asks first', async () => {
    await closeWindow(electron);
    await expect.poll(() => tray.evaluate(({ item }) => item.isDestroyed())).toBe(false);
    const questions = await intercept(electron, 'dialog', 'showMessageBox', { response: 0 });
    await choose('Quit');
    await expect.poll(questions).toMatchObject([{ message: 'Quit and interrupt a live run?' }]);
    await intercept(electron, 'dialog', 'showMessageBox', { response: 1 });
    await choose('Quit').catch(() => {});
    expect(await exited).toEqual([0, null]);
  });

  await test.step('the next launch has the patch, and resumes the other run', async () => {
    const { page } = await launch();
    const needs = page.getByRole('region', { name: 'Needs you' });
    await expect(needs).toContainText('quick-fix');
    await expect(needs).toContainText('slow-audit');
    await expect(page.getByText('without quitting')).toBeHidden();
    await page.screenshot({ path: testInfo.outputPath('reopened.png') });
    world.model.release('slow');
    await needs.getByRole('button', { name: 'Resume' }).click();
    await expect.poll(async () => (await invoke(page, 'runs.get', { id: slow.id })).value.status).toBe('closed');
  });
});
