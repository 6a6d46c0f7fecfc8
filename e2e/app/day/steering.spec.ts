import { expect, test } from '../../support/app.ts';
import { inspect } from '../../support/inspect.ts';
import { driver } from '../../support/runs.ts';
import { button, field, onOverview } from '../../support/screens.ts';

test('fifteen agents get one correction, five are cancelled together, and the rest are paused', async ({
  world,
  launch,
}) => {
  world.home.write({ '.zsw/config.json': { maxConcurrent: 16 } });
  const { page } = await launch();
  const host = driver(await world.connect(), world.repo);
  for (let number = 1; number <= 16; number++) {
    const gate = number <= 10 ? 'quick' : 'slow';
    await host.start(`«say Moving package ${number} to the new router.»«hold ${gate}»`, { slug: `move-${number}` });
  }
  const card = (number) => onOverview(page, 'Running', `move-${number}`);
  const statuses = async () => (await host.call('runs.list', {})).runs.map(({ status }) => status).toReversed();
  async function selectRange(from, to) {
    await field(page, `Select move-${from}`).click();
    await field(page, `Select move-${to}`).click({ modifiers: ['Shift'] });
  }
  await expect(page.getByRole('main').getByText(/^Moving package/)).toHaveCount(16);
  await expect(page.getByRole('contentinfo')).toContainText('Slots 16/16');

  await selectRange(1, 15);
  await field(page, 'Message 15 agents').fill('Keep the old routes «say Keeping them.»«hold rest»');
  await page.keyboard.press('Enter');
  const receipts = page.getByRole('region', { name: 'Who received the message' });
  await expect(receipts.getByRole('status')).toHaveText('Received by 0 of 15 · 15 yet to see it');
  world.model.release('quick');
  await expect(receipts.getByRole('status')).toHaveText('Received by 10 of 15 · 5 yet to see it');
  await expect(card(1)).toContainText('Keeping them.');
  await inspect(page, 'receipts');

  await button(page, 'Clear the selection').click();
  await selectRange(11, 15);
  await button(page, 'Cancel 5 agents').click();
  await expect(page.getByText('Cancelled 5 agents')).toBeVisible();
  await expect(receipts.getByRole('listitem').filter({ hasText: 'Missed' })).toHaveText(
    [11, 12, 13, 14, 15].map((number) => `move-${number}Missed`),
  );
  expect(await statuses()).toEqual([...Array(10).fill('running'), ...Array(5).fill('cancelled'), 'running']);

  await button(page, 'Pause all').click();
  await expect(page.getByText('Paused 11 of 11')).toBeVisible();
  await expect(page.getByRole('contentinfo')).toContainText('Slots 0/16');
  await inspect(page, 'paused');
  for (const gate of ['rest', 'slow']) world.model.release(gate);
  await button(page, 'Resume all').click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  expect(await statuses()).toEqual([...Array(10).fill('closed'), ...Array(5).fill('cancelled'), 'closed']);
});
