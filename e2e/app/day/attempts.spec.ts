import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../support/app.ts';
import { inspect } from '../../support/inspect.ts';
import { button, field, goTo, onOverview } from '../../support/screens.ts';

const BUG = 'export const total = (cents) => cents / 100;\n';
const FIXES = ['Math.floor(cents)', 'Math.round(cents)', 'Math.ceil(cents)', 'Math.trunc(cents)'];
let tried = 0;

/** Each attempt finds another fix. */
function script({ messages }) {
  if (messages.at(-1).role !== 'user') return;
  return [{ tool: 'write', input: { path: 'cart.js', content: BUG.replace('> cents', `> ${FIXES[tried++]}`) } }];
}

test.use({ worldOptions: { files: { 'cart.js': BUG }, script } });

test('one bug goes to four attempts, and the one whose check passes is picked', async ({ world, page }) => {
  const attempts = page.getByRole('region', { name: /^Attempt/ });
  const cart = () => readFileSync(join(world.repo, 'cart.js'), 'utf8');
  await goTo(page, 'New run');
  await field(page, 'Task').fill('Totals show fractions of a cent «say Written.»');
  await field(page, 'Name').fill('cart-rounding');
  await field(page, 'Attempts').fill('4');
  for (const name of ['mock/m1', 'mock/m2']) await page.getByRole('checkbox', { name }).check();
  await expect(page.getByText('--model mock/m1,mock/m2')).toContainText('--attempts 4');
  await page.getByRole('button', { name: /^Start/ }).click();
  await expect(attempts.filter({ hasText: 'mock/m2' })).toHaveCount(2);

  await goTo(page, 'Overview');
  await expect(onOverview(page, 'Needs you', 'cart-rounding')).toHaveText([/4 attempts finished/]);
  await button(page, 'Compare').click();
  await field(page, 'Check command').fill('grep round cart.js');
  await button(page, 'Run checks').click();
  await expect(attempts.filter({ hasText: '“grep round cart.js” fails' })).toHaveCount(3);
  const winner = attempts.filter({ hasText: 'Math.round' });
  await expect(winner).toContainText('“grep round cart.js” passes');
  await expect(attempts.getByRole('note')).toHaveCount(0);
  await inspect(page, 'compare');
  await expect(attempts.last()).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 900, height: 700 });
  const fileName = winner.getByTitle('cart.js', { exact: true }).getByText('cart.js');
  expect(await fileName.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);

  const client = await world.connect();
  const { hits } = await client.call('runs.search', { text: 'Math.round' });
  await client.call('patches.apply', { ids: [hits[0].run.id], branch: 'rounding' });
  await expect(winner).toContainText('On branch rounding');
  await button(winner, 'Pick this one').click();
  await expect(attempts.filter({ hasText: 'Discarded' })).toHaveCount(3);
  expect(cart()).toContain('Math.round');
  await button(winner, 'Undo').click();
  await expect(button(attempts, 'Pick this one').and(page.locator(':enabled'))).toHaveCount(4);
  expect(cart()).toBe(BUG);

  const [number] = (await winner.getByText(/^Attempt \d/).textContent()).match(/\d/);
  await button(winner, 'Pick this one').click();
  await expect(attempts.filter({ hasText: 'Discarded' })).toHaveCount(3);
  await goTo(page, 'Overview');
  const finished = page.getByRole('region', { name: 'Finished lately' });
  await expect(finished.getByText('Discarded', { exact: true })).toHaveCount(3);
  await expect(finished).toContainText(new RegExp(`attempt ${number} of 4(?:(?!attempt).)*Applied`));
  await inspect(page, 'picked');

  await goTo(page, 'History');
  await expect(page.getByText(/^attempt \d of 4$/)).toHaveCount(4);
  await page.getByRole('searchbox').fill('Math.round');
  await expect(page.getByText(/^attempt \d of 4$/)).toHaveText([`attempt ${number} of 4`]);
});
