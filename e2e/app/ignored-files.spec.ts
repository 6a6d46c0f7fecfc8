import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { button, openRun } from '../support/screens.ts';

test.use({ worldOptions: { files: { '.gitignore': 'dist/\n.env\n' } } });

test("a run's ignored files can be read, and copied out without overwriting", async ({ page, world }) => {
  world.home.write({ 'project/.env': 'PORT=1\n' });
  const task = '«hold begun»«run mkdir dist; echo "<b>42</b>" > dist/report.html; echo DEBUG=1 >> .env»';
  await world.zsw(['start', '--worktree', '--slug', 'report', '--task', task]);
  await openRun(page, 'report');
  world.model.release('begun');
  await page.getByRole('tab', { name: /Ignored files/ }).click();
  await page.getByText('dist/report.html', { exact: true }).click();
  await expect(page.getByText('<b>42</b>', { exact: true })).toBeVisible();

  await button(page, 'Copy to checkout').click();
  await expect(page.getByText('Not copied, because something else is there: .env')).toBeVisible();
  const read = (name) => readFileSync(join(world.repo, name), 'utf8');
  expect([read('dist/report.html'), read('.env')]).toEqual(['<b>42</b>\n', 'PORT=1\n']);
  await inspect(page, 'ignored-files');
});
