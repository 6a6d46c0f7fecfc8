import { readdirSync } from 'node:fs';
import { expect, test } from '../../support/app.ts';
import { inspect } from '../../support/inspect.ts';
import { driver } from '../../support/runs.ts';
import { write } from '../../support/screens.ts';

const NUMBERS = Array.from({ length: 30 }, (_, index) => index + 1);
const NOTES = Array.from({ length: 90 }, (_, index) => `// Line ${index + 1}\n`).join('');
const isWanted = (number) => number % 6 !== 3;

test('thirty patches are reviewed by keyboard alone, and twenty-five land', async ({ world, page }) => {
  const host = driver(await world.connect(), world.repo);
  const ids = [];
  for (const number of NUMBERS) {
    const task = `Add the limit for plan ${number} ${write(`plan-${number}.js`, `export const limit = ${number}00;\n${number === 2 ? NOTES : ''}`)}`;
    ids.push(await host.start(task, { slug: `plan-${number}`, worktree: true }));
  }
  await host.call('runs.wait', { ids });
  await expect(page.getByText('30 patches wait in project')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+2');
  for (const number of NUMBERS) {
    await expect(page.getByRole('list', { name: `Changes to plan-${number}.js` })).toContainText(`= ${number}00;`);
    if (number === 2) {
      await expect(async () => {
        await page.keyboard.press('PageDown');
        await expect(page.getByText('// Line 90', { exact: true })).toBeInViewport({ timeout: 200 });
      }).toPass();
    }
    if (number === 26) await inspect(page, 'queue');
    // Three are discarded, and two are left for later.
    await page.keyboard.press(isWanted(number) ? 'a' : number < 20 ? 'd' : 'n');
  }
  await expect(page.getByText('27 of 27 · 25 accepted')).toBeVisible();

  await page.keyboard.press('l');
  await expect(page.getByRole('button', { name: 'Land 25 patches' })).toBeEnabled();
  await expect(page.getByText('Fits with the rest')).toHaveCount(25);
  await inspect(page, 'land');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('heading', { name: 'Landed 25 of 25' })).toBeVisible();
  await inspect(page, 'landed');

  const landed = readdirSync(world.repo).filter((name) => name.startsWith('plan-'));
  expect(landed.sort()).toEqual(
    NUMBERS.filter(isWanted)
      .map((number) => `plan-${number}.js`)
      .sort(),
  );
  await page.keyboard.press('ControlOrMeta+2');
  await expect(page.getByRole('list', { name: 'Patches to review' }).getByRole('listitem')).toHaveText([
    /^plan-21/,
    /^plan-27/,
  ]);
});
