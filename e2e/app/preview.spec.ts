import { expect, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { button, field, goTo, openRun, runHeader } from '../support/screens.ts';
import { intercept, windowCount } from '../support/shell.ts';
import { pageAt, SITE, serve } from '../support/site.ts';

test.use({ worldOptions: { files: SITE } });

test("a run's server gives it a Preview button, which opens the browser", async ({ app, page, world }) => {
  const opened = await intercept(app.electron, 'shell', 'openExternal');
  const task = `«hold before»${serve('node server.js --api')}«hold serving»«say Done.»`;
  await world.zsw(['start', '--worktree', '--slug', 'site', '--task', task]);
  await world.model.reached('before');
  await openRun(page, 'site');
  await expect(runHeader(page)).toContainText('site');
  await expect(button(page, 'Preview')).toBeHidden();

  world.model.release('before');
  await button(runHeader(page), 'Preview').click();
  await expect.poll(opened).toHaveLength(1);
  const [url] = await opened();
  expect([await pageAt(url), await windowCount(app.electron)]).toEqual(['original', 1]);
  await inspect(page, 'preview');
  await field(page, "The server's port").selectOption('2999');
  await expect.poll(() => pageAt(url)).toBe('api');
  await page.keyboard.press('Escape');

  world.model.release('serving');
  await expect(runHeader(page)).toContainText('Done');
  await button(runHeader(page), 'Stop the preview').click();
  await expect(button(page, 'Stop the preview')).toBeHidden();
  await expect(fetch(url)).rejects.toThrow();
  await expect(button(runHeader(page), 'Preview')).toBeVisible();
});

test('each attempt in Compare has its own, once `dev` is trusted', async ({ app, page, world }) => {
  const opened = await intercept(app.electron, 'shell', 'openExternal');
  world.home.write({ 'project/.zsw/config.json': { dev: 'PORT=0 node server.js' } });
  await world.zsw(['start', '--wait', '--attempts', '2', '--task', '«run pwd > page.txt»']);
  await goTo(page, 'Overview');
  await button(page, 'Compare').click();
  const attempts = page.getByRole('region', { name: /^Attempt/ });
  await button(attempts.first(), 'Preview').click();
  await button(page, 'Review trust').click();
  await expect(page.getByRole('dialog', { name: 'Trust' })).toContainText('PORT=0 node server.js');
  await button(page, 'Trust this project').click();
  await expect(page.getByRole('dialog', { name: 'Trust' })).toContainText('Trusted:');
  await page.keyboard.press('Escape');
  await button(page, 'Try again').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await button(attempts.last(), 'Preview').click();

  await expect.poll(opened).toHaveLength(2);
  const [first, second] = await Promise.all((await opened()).map(pageAt));
  expect(first).not.toBe(second);
  await inspect(page, 'compare-previews');
});
