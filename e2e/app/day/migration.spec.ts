import { expect, test } from '../../support/app.ts';
import { inspect } from '../../support/inspect.ts';
import { button, chooseWorkflow, field, goTo, onOverview, runHeader, submitRun, tab } from '../../support/screens.ts';

const PACKAGES = Array.from({ length: 40 }, (_, index) => `packages/p${index + 1}`);
const files = Object.fromEntries(PACKAGES.map((name) => [`${name}/index.js`, "require('old-router');\n"]));

function script({ messages }) {
  const { role, text } = messages.at(-1);
  const item = role === 'user' && /## Your item\s+(\S+)/.exec(text)?.[1];
  if (item) return [{ tool: 'write', input: { path: `${item}/index.js`, content: "import 'new-router';\n" } }];
  return [{ text: 'Migrated.' }];
}

test.use({ worldOptions: { files, script } });

test('a migration over 40 packages starts with a budget, tries two, then releases the rest', async ({
  page,
  world,
}) => {
  await chooseWorkflow(page, 'map-reduce');
  const plan = page.getByRole('region', { name: 'What will happen' });
  await expect(plan).toContainText('Missing inputsOperation, Items');
  await field(page, 'Operation').fill('Move to the new router');
  await field(page, 'Items').fill(PACKAGES.join('\n'));
  await expect(plan).toContainText('Start, and map begins.');
  await field(page, 'Cost in US dollars').fill('5');
  await field(page, 'Try first').fill('2');
  await expect(page.getByText(/^zsw run map-reduce .*--max-cost 5 --try-first 2$/)).toBeVisible();
  await submitRun(page, 'map-reduce');
  await expect(runHeader(page)).toContainText(/Trial ended.*2 of 40 agents.*limit \$5\.00/);

  await goTo(page, 'Overview');
  await button(onOverview(page, 'Needs you', 'map-reduce').filter({ hasText: 'release' }), 'Review').click();
  await expect(page.getByText(/38 agents wait\. At the same rate they would add about 8\.4K tokens/)).toBeVisible();
  expect(world.model.requests).toHaveLength(4);
  await button(page.getByRole('list', { name: 'map', exact: true }), 'packages/p2').click();
  const tried = page.getByRole('complementary', { name: 'Selected agent' });
  await tab(tried, 'Changes').click();
  await expect(tried).toContainText('new-router');
  await button(page, 'Limits').click();
  await inspect(page, 'trial');
  await button(page, 'Close the agent').click();

  await button(page, 'Go on with no cost limit').click();
  await expect(runHeader(page)).not.toContainText('limit $');
  await button(page, 'Try 2 more').click();
  await expect(runHeader(page)).toContainText(/Trial ended.*4 of 40 agents/);
  await expect(
    page.getByRole('listitem', { name: 'map', exact: true }).locator('span:empty[title=Queued]'),
  ).toHaveCount(36);

  await button(page, 'Release the rest').click();
  await expect(runHeader(page)).toContainText(/Done.*41 of 41 agents/);
  await expect(tab(page, 'Changes')).toHaveText('Changes40');
  expect(world.home.git(world.repo, 'status', '--porcelain')).toBe('');
});

test('a trial warns of a limit that the rest would pass, and a raise proposes twice what was used', async ({
  page,
  world,
}) => {
  await chooseWorkflow(page, 'map-reduce');
  await field(page, 'Operation').fill('Move to the new router');
  await field(page, 'Items').fill(PACKAGES.slice(0, 12).join('\n'));
  await field(page, 'Tokens').fill('500');
  await field(page, 'Try first').fill('2');
  await submitRun(page, 'map-reduce');
  await expect(page.getByText(/10 agents wait\..*takes the run past its limit/)).toBeVisible();
  await expect(runHeader(page)).toContainText('limit 500 tokens');

  await button(page, 'Release the rest').click();
  await expect(page.getByText(/paused at its limit on tokens\. So far: .* tokens/)).toBeVisible();
  const client = await world.connect();
  await expect(async () => {
    const [{ usage }] = (await client.call('runs.list', {})).runs;
    expect(await field(page, 'Tokens').inputValue()).toBe(String(2 * usage.totalTokens));
  }).toPass();
  await inspect(page, 'past-limit');
  await field(page, 'Tokens').fill('9000');
  await button(page, 'Raise and resume').click();
  await expect(runHeader(page)).toContainText(/Done.*13 of 13 agents/);
});
