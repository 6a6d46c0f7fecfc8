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
