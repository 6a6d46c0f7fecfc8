import { expect, test } from '../support/app.ts';
import { button, field, goTo } from '../support/screens.ts';

test('history is searched as the user types, filtered, and pruned', async ({ page, world }) => {
  const tasks = { router: 'Upgrade the router', login: '修复登录页面', broken: '«fail 400»' };
  for (const [slug, task] of Object.entries(tasks))
    await world.zsw(['start', '--wait', '--slug', slug, '--task', task]);
  await goTo(page, 'History');
  const rows = page.getByRole('list', { name: 'Past runs' }).getByRole('listitem');
  await expect(rows).toHaveCount(3);

  await field(page, 'Search history').fill('登录');
  await expect(rows).toHaveText([/^login/]);
  await expect(rows.locator('mark')).toHaveText('登录');
  await field(page, 'Search history').fill('"nothing* (like) this');
  await button(page, 'Clear search and filters').click();

  await field(page, 'Status').selectOption('Failed');
  await expect(rows).toHaveText([/^broken/]);
  await button(page, 'Delete broken').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(page.getByText('No run matches')).toBeVisible();
  await expect(page.getByText('2 runs')).toBeVisible();
});

test('scrolling reaches the oldest of more runs than a page holds', async ({ page, world }) => {
  const host = await world.connect();
  for (let number = 0; number < 120; number++) {
    await host.call('agents.start', { cwd: world.repo, slug: `run-${number}`, task: '«hold forever»' });
  }
  await goTo(page, 'History');
  const history = page.getByRole('list', { name: 'Past runs' });
  await button(history, 'run-119').hover();
  await expect(async () => {
    await page.mouse.wheel(0, 10_000);
    await expect(button(history, 'run-0')).toBeInViewport({ timeout: 500 });
  }).toPass();
  expect(await history.getByRole('listitem').count()).toBeLessThan(50);
});
