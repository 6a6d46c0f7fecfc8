import { expect, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { button, chooseWorkflow, goTo, onOverview, openRun, tab } from '../support/screens.ts';

test.use({ worldOptions: { withModel: false } });

// The tests in day/ inspect the screens that they pass through.
test('every other screen and dialog passes axe in both themes, and fits 900 px', async ({ page }) => {
  async function look(name) {
    await expect(page.getByText('Loading…')).toHaveCount(0);
    await inspect(page, name);
  }
  async function lookAtTabs(screen) {
    const tabs = page.getByRole('tablist').first().getByRole('tab');
    await expect(tabs.first()).toBeVisible();
    for (const each of await tabs.all()) {
      await each.click();
      await look(`${screen}-${(await each.textContent()).match(/[a-z]+/i)}`);
    }
  }
  async function lookAtPopup(name, role = 'dialog') {
    await expect(page.getByRole(role).last()).toBeVisible();
    await look(name);
    await page.keyboard.press('Escape');
  }

  await expect(button(page, 'Open the sample')).toBeVisible();
  await look('first-run');
  await page.keyboard.press('?');
  await lookAtPopup('shortcuts');
  await button(page, 'Open the sample').click();
  await expect(onOverview(page, 'Needs you', 'retry-backoff')).toContainText('Applies cleanly');
  await look('sample');
  await page.keyboard.press('ControlOrMeta+K');
  await lookAtPopup('palette');

  await openRun(page, 'retry-backoff');
  await lookAtTabs('agent');
  await button(page, 'More for this run').click();
  await lookAtPopup('run-menu', 'menu');
  await tab(page, 'Changes').click();
  await page.getByRole('radio', { name: 'Split' }).check();
  await button(page, 'Checks').click();
  await page
    .getByRole('button', { name: /^Comment on line/ })
    .first()
    .click();
  await page.keyboard.type('Why this limit?');
  await look('split-diff');
  await button(page, 'Commit to branch').click();
  await lookAtPopup('commit');

  await openRun(page, 'parallel');
  await expect(page.getByRole('heading', { level: 1, name: 'parallel' })).toBeVisible();
  await lookAtTabs('workflow');
  await goTo(page, 'Library');
  await expect(page.getByRole('heading', { level: 1, name: 'Library' })).toBeVisible();
  await lookAtTabs('library');
  await goTo(page, 'New run');
  await look('new-agent');
  await chooseWorkflow(page, 'parallel');
  await look('new-workflow');
});

test('a menu answers the keyboard alike on its first opening and on later ones', async ({ page }) => {
  const trigger = button(page, 'Export and import');
  const items = page.getByRole('menuitem');
  for (const key of ['Enter', 'Space', 'ArrowDown']) {
    await page.reload();
    await goTo(page, 'History');
    for (const _opening of ['first', 'second']) {
      await expect(trigger).toHaveAttribute('aria-expanded', 'false');
      await trigger.press(key);
      await expect(items.first()).toBeFocused();
      await page.keyboard.press('ArrowDown');
      await expect(items.nth(1)).toBeFocused();
      await page.keyboard.press('Escape');
      await expect(items).toHaveCount(0);
      await expect(trigger).toBeFocused();
    }
  }
});
