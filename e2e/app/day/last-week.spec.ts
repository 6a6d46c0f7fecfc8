import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataPaths } from '@zsw/core/client';
import { openStore } from '@zsw/core/store';
import { expect, test } from '../../support/app.ts';
import { inspect } from '../../support/inspect.ts';
import { driver } from '../../support/runs.ts';
import { button, field, goTo, onOverview, submitRun } from '../../support/screens.ts';

const daysAgo = (days) => new Date().setDate(new Date().getDate() - days);
const TASK = '修复登录页面的跳转';
const ANSWER = 'The `TypeError: cookie is undefined` came from saving the session **after** the redirect.';

/** Not by directives, which would put the file name and the error in the task. */
function script({ messages }) {
  if (!messages.some(({ text }) => text.includes(TASK))) return;
  const save = { tool: 'write', input: { path: 'src/session-store.js', content: 'save();\n' } };
  return [messages.at(-1).role === 'tool' ? { text: ANSWER } : save];
}

test.use({ worldOptions: { script } });

/** Real runs, whose records are then moved eight days back, and a week of spending before today's. */
async function liveThroughLastWeek(world) {
  const host = driver(await world.connect(), world.repo);
  const runs = [
    await host.run(TASK, { slug: 'redirect-fix', worktree: true }),
    await host.run('Upgrade the router', { slug: 'router' }),
    await host.run('«fail 400»', { slug: 'broken' }),
    await host.run('Explain the build', { slug: 'explain' }),
  ];
  await host.call('host.stop', {});
  await host.client.closed;

  const store = openStore(dataPaths(world.home.env), world.home.env);
  const then = daysAgo(8);
  for (const { id } of runs) store.runs.update(id, { startedAt: then, launchedAt: then, endedAt: then + 90_000 });
  const spend = (days, project, model, totalTokens, cost) =>
    store.spending.add(
      { project, engine: 'pi', model },
      { inputTokens: totalTokens * 0.9, outputTokens: totalTokens * 0.1, totalTokens, cost },
      daysAgo(days),
    );
  for (const days of [1, 2, 3, 5, 6, 7]) spend(days, '/code/billing', 'mock/m2', days * 400_000, days);
  spend(2, '/code/docs-site', 'local/qwen', 900_000, null);
  store.database.close();
}

test("last week's fix is found and run again; the week's spending is shown, and old runs are cleaned up", async ({
  world,
  launch,
}) => {
  await liveThroughLastWeek(world);
  const { page, electron } = await launch();
  const rows = page.getByRole('list', { name: 'Past runs' }).getByRole('listitem');

  await test.step('find it by a file name, an error text and a Chinese word', async () => {
    await goTo(page, 'History');
    await expect(rows).toHaveCount(4);
    for (const text of ['session-store.js', 'TypeError: cookie is undefined', '登录']) {
      await field(page, 'Search history').fill(text);
      await expect(rows.locator('mark')).toHaveText([text]);
      await expect(rows).toHaveText([/^redirect-fix/]);
    }
  });

  await test.step('copy its output, and run it again on another model', async () => {
    await page.keyboard.press('ArrowDown');
    const preview = page.getByRole('complementary', { name: 'Preview' });
    await expect(preview.locator('strong')).toHaveText('after');
    await inspect(page, 'history');
    await button(preview, 'Copy output').click();
    await expect.poll(() => electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(ANSWER);
    await button(preview, 'Run again').click();
    await field(page, 'Model').selectOption('mock/m2');
    await submitRun(page, 'redirect-fix');
    await expect.poll(() => world.model.requests.at(-1).model).toBe('m2');
    expect(world.model.requests.at(-1).messages.map(({ text }) => text)).toContainEqual(expect.stringContaining(TASK));
    await expect(page.getByRole('main').getByText('Done', { exact: true })).toBeVisible();
  });

  await test.step('filter, delete, export and import', async () => {
    await goTo(page, 'History');
    await field(page, 'Search history').fill('"nothing* (like) this');
    await button(page, 'Clear search and filters').click();
    await field(page, 'Status').selectOption('Failed');
    await expect(rows).toHaveText([/^broken/]);
    await button(page, 'Delete broken').click();
    await inspect(page, 'delete');
    await button(page.getByRole('dialog'), 'Delete').click();
    await expect(page.getByText('No run matches')).toBeVisible();

    const backup = join(world.home.path, 'backup');
    await electron.evaluate(({ dialog }, path) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
    }, backup);
    await button(page, 'Export and import').click();
    await page.getByRole('menuitem', { name: /^Export every run/ }).click();
    await expect(page.getByText(/^Exported 4 runs/)).toBeVisible();
    expect(readdirSync(join(backup, readdirSync(backup)[0]))).toHaveLength(4);

    const record = { type: 'created', subagentId: 'sa-0123abcd', slug: 'from-before', ts: Date.now() };
    world.home.write({ 'backup/records.jsonl': `${JSON.stringify(record)}\n` });
    await button(page, 'Export and import').click();
    await page.getByRole('menuitem', { name: /^Import/ }).click();
    await expect(page.getByText(/^Runs imported: 1\./)).toBeVisible();
  });

  const table = (name) => page.getByRole('region', { name }).locator('tbody tr');
  await test.step('see tokens and cost by day, project and model', async () => {
    await page
      .getByRole('contentinfo')
      .getByRole('button', { name: /^Today .* tokens · / })
      .click();
    const days = page.getByRole('list', { name: 'By day' }).getByRole('listitem');
    await expect(days).toHaveCount(7);
    await expect(days.nth(0)).toHaveAccessibleName(/2,400,000 · \$6\.00$/);
    await expect(days.nth(4)).toHaveAccessibleName(/1,700,000 · \$2\.00 \+ unknown$/);
    await expect(table('By project')).toHaveText([
      'billing6,800,000$17.00',
      'docs-site900,000cost unknown',
      /^project/,
    ]);
    await expect(table('By model')).toHaveText([/^mock\/m2/, /^local\/qwen/, /^mock\/m1/]);
    await inspect(page, 'usage');
    await page.getByRole('radio', { name: '30 days' }).check();
    await page.getByRole('radio', { name: 'Cost' }).check();
    await expect(table('By project').first()).toContainText('$24.00');
    await inspect(page, 'usage-for-a-month');
    await page.getByRole('radio', { name: '365 days' }).check();
    await expect(days).toHaveCount(365);
    await inspect(page, 'usage-for-a-year');
  });

  await test.step('free disk space, and still apply the old patch', async () => {
    const spent = (await world.zsw(['usage'])).json;
    expect(spent.total).toMatchObject({ cost: null, knownCost: expect.closeTo(17, 1) });
    const before = (await world.zsw(['usage', '--disk'])).json;
    await goTo(page, 'Settings');
    await field(page, 'Delete runs older than').selectOption('7');
    await expect(page.getByText('1 older run is kept')).toBeVisible();
    await expect(page.getByText(/^zsw uses [\d.]+ [kM]B$/)).toBeVisible();
    await page.getByText('1 older run is kept').scrollIntoViewIfNeeded();
    await inspect(page, 'disk');
    await button(page, 'Delete 2 runs').click();
    await expect(page.getByText('Runs deleted: 2.')).toBeVisible();
    const after = (await world.zsw(['usage', '--disk'])).json;
    expect(after.worktrees).toBeLessThan(before.worktrees);
    expect(after.transcripts).toBeLessThan(before.transcripts);
    expect((await world.zsw(['usage'])).json).toEqual(spent);

    await goTo(page, 'Overview');
    await button(onOverview(page, 'Needs you', 'redirect-fix').first(), 'Apply').click();
    await expect(page.getByText('Applied redirect-fix')).toBeVisible();
    expect(readFileSync(join(world.repo, 'src/session-store.js'), 'utf8')).toBe('save();\n');
  });
});
