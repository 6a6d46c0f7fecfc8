import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { button, field, goTo, onOverview, openRun, runHeader, startAgent, tab } from '../support/screens.ts';

const write = (path) => `«call write ${JSON.stringify({ path, content: 'written' })}»`;

test('a write outside the directory waits for the answer', async ({ page, world }) => {
  const [denied, allowed] = ['denied.txt', 'allowed.txt'].map((name) => join(world.home.path, 'elsewhere', name));
  await startAgent(page, {
    name: 'wanderer',
    task: `${write(denied)}${write(allowed)}${write(allowed)}«say Finished.»`,
  });
  await expect(runHeader(page)).toContainText(`wants to write to ${denied}`);

  await goTo(page, 'Overview');
  const request = onOverview(page, 'Needs you', 'wanderer');
  await button(request, 'Deny').click();
  await expect(request).toContainText(allowed);
  expect(existsSync(allowed)).toBe(false);

  await button(request, 'More ways to allow').click();
  await page.getByRole('menuitem', { name: 'Allow for this run' }).click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  expect([existsSync(denied), readFileSync(allowed, 'utf8')]).toEqual([false, 'written']);
});

test('a command is allowed by an edited prefix, which is then listed and taken back', async ({ page }) => {
  const outside = (command) => `«call bash ${JSON.stringify({ command, outside_sandbox: 'It needs to' })}»`;
  const task = `${outside('echo one')}${outside('echo two')}«say Finished.»`;
  await startAgent(page, { name: 'echoer', task });
  await button(runHeader(page), 'More ways to allow').click();
  await page.getByRole('menuitem', { name: 'Allow commands that start alike' }).click();
  const prefix = field(page, 'Commands that start with');
  await expect(prefix).toHaveValue('echo one');
  await prefix.fill('ls');
  await button(page, 'Allow for this run').click();
  await expect(page.getByRole('alert')).toContainText('"ls" does not cover this request.');
  await inspect(page, 'prefix');
  await prefix.fill('echo');
  await button(page, 'Allow for this run').click();
  await expect(runHeader(page)).toContainText('Done');

  const permissions = page.getByRole('list', { name: 'Standing permissions' });
  await tab(page, 'Details').click();
  await expect(permissions).toContainText('what starts with echo');
  await goTo(page, 'Settings');
  await expect(permissions).toContainText('For the run echoer');
  await permissions.scrollIntoViewIfNeeded();
  await inspect(page, 'permissions');
  await button(permissions, 'Take back').click();
  await expect(permissions).toBeHidden();
});

test('identical failures are dismissed together, and interrupted runs resume together', async ({ world, launch }) => {
  const app = await launch();
  for (const slug of ['one', 'two']) await world.zsw(['start', '--wait', '--slug', slug, '--task', '«fail 400»']);
  const cutShort = ['first', 'second', 'third'];
  for (const slug of cutShort) {
    await world.zsw(['start', '--slug', slug, '--task', `«hold ${slug}»«say Finished.»`]);
    await world.model.reached(slug);
  }
  await app.quit();

  const { page } = await launch();
  const rows = page.getByRole('region', { name: 'Needs you' }).getByRole('listitem');
  await expect(rows).toHaveText([/^2 runs/, /^3 runs.*were interrupted/]);
  await expect(page.getByText('Finished lately')).toBeHidden();
  await button(rows.first(), 'Dismiss').click();
  await expect(rows).toHaveCount(1);
  await button(page, 'Undo').click();
  await expect(rows).toHaveCount(2);
  await inspect(page, 'interrupted');
  await button(rows.first(), 'Dismiss').click();
  await expect(rows).toHaveCount(1);

  for (const slug of cutShort) world.model.release(slug);
  await button(rows, 'Resume all').click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  for (const slug of cutShort) {
    await openRun(page, slug);
    await expect(runHeader(page)).toContainText('Done');
  }
});

test('a patch that conflicts names the file and cannot be applied', async ({ page, world }) => {
  await startAgent(page, { name: 'rival', task: '«hold edit»«run echo Theirs > README.md»' });
  await world.model.reached('edit');
  world.home.write({ 'project/README.md': 'Mine\n' });
  world.model.release('edit');

  await goTo(page, 'Overview');
  const patch = onOverview(page, 'Needs you', 'rival');
  await expect(patch).toContainText('Conflicts with your checkout in README.md');
  await expect(button(patch, 'Apply')).toBeDisabled();

  await button(patch, 'Review').click();
  await button(page, 'Discard').click();
  await button(page.getByRole('main'), 'Restore').click();
  await expect(button(page, 'Have the agent redo it')).toBeVisible();
});

test('an agent is messaged from its card', async ({ page, world }) => {
  await world.zsw(['start', '--slug', 'worker', '--task', '«say Working.»«hold work»']);
  await world.model.reached('work');
  const card = onOverview(page, 'Running', 'worker');
  await button(card, 'Message').click();
  await field(card, 'Message this agent').fill('Use tabs');
  await button(card, 'Send').click();
  await expect(card.getByRole('status')).toHaveText('Sent: the agent sees it at its next step');
  world.model.release('work');
  await expect.poll(() => world.model.requests.at(-1).messages.at(-1).text).toBe('Use tabs');
});
