import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { button, onOverview, openRun, tab } from '../support/screens.ts';

const IMAGES = join(import.meta.dirname, '../../docs/images');

test('the sample, photographed', async ({ page }) => {
  async function take(name) {
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(IMAGES, `${name}.png`), animations: 'disabled' });
  }
  await page.setViewportSize({ width: 1240, height: 560 });
  await page.emulateMedia({ colorScheme: 'dark' });
  await button(page, 'Open the sample').click();

  const patch = onOverview(page, 'Needs you', 'retry-backoff');
  await expect(patch).toContainText('Applies cleanly');
  await take('overview');

  await openRun(page, 'parallel');
  await page.getByRole('button', { name: /analyze/ }).click();
  await button(page.getByRole('list', { name: 'analyze', exact: true }), 'security').click();
  await expect(page.getByRole('list', { name: 'Transcript' })).toContainText('Two findings');
  await take('workflow');

  await page.emulateMedia({ colorScheme: 'light' });
  await openRun(page, 'retry-backoff');
  await tab(page, 'Changes').click();
  await expect(page.getByRole('list', { name: 'Changes to src/retry.js' })).toContainText('ceiling');
  await expect(page.getByText('Applies cleanly')).toBeVisible();
  await take('changes');
});
