import { HttpFailure } from '@zsw/scripted-model';
import { claude } from '../engines/setups/claude.ts';
import { expect, test } from '../support/app.ts';
import { button, field, goTo, openRun, runHeader, startAgent, submitRun, tab } from '../support/screens.ts';

function script({ messages }) {
  if (messages.at(-1).text.includes('Overload')) throw new HttpFailure(429);
  if (messages.at(-1).text === 'Go left') return [{ text: 'Turning left.' }];
  return messages.at(-1).text.includes('was interrupted') ? [{ text: 'Went on.' }] : undefined;
}

test.use({ worldOptions: { script } });

test('taking over and a shell both take the keyboard in the terminal tab', async ({ page, world }) => {
  await startAgent(page, { name: 'wanderer', task: '«say Halfway»«hold working»' });
  await world.model.reached('working');
  await tab(page, 'Terminal').click();
  const terminal = page.getByRole('region', { name: 'Terminal' });
  await expect(button(terminal, 'Take over')).toBeVisible();
  await button(terminal, 'Take over').click();
  await expect(runHeader(page)).toContainText('Taken over');
  await expect(terminal).toContainText('Halfway');
  await page.keyboard.type('Go left');
  await page.keyboard.press('Enter');
  await expect(terminal).toContainText('Turning left.');
  await page.keyboard.press('F6');
  await expect(button(terminal, 'Hand back')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(runHeader(page)).toContainText('Done');

  await button(terminal, 'Shell here').click();
  await expect(terminal).toContainText(/[$#%] /);
  // The page would take Ctrl+K for its palette.
  await page.keyboard.press('Control+K');
  await page.keyboard.press('Control+U');
  await page.keyboard.type('echo by hand > note.txt; echo $((6 * 7))x\n');
  await expect(terminal).toContainText('42x');
  await tab(page, 'Transcript').click();
  await expect(page.getByRole('list', { name: 'Transcript' })).toContainText(/Go left.*Went on\./s);
  await tab(page, 'Terminal').click();
  await expect(terminal).toContainText('42x');
  await page.keyboard.press('Control+D');
  await expect(tab(page, 'Changes')).toContainText('1');
});

test('a stand-in engine and a rate limit are explained', async ({ launch, world }) => {
  world.home.write({
    '.zsw/config.json': { defaultEngine: 'claude', engines: { claude: { path: '~/missing' } } },
    '.pi/agent/settings.json': { retry: { baseDelayMs: 600_000 } },
  });
  const { page } = await launch();
  await world.zsw(['start', '--slug', 'limited', '--task', 'Overload']);
  await openRun(page, 'limited');
  await expect(runHeader(page)).toContainText(/pi runs this agent.*claude: There is no program/s);
  await expect(runHeader(page)).toContainText(/Work goes on at .*\d:\d\d/);
  await expect(page.getByRole('contentinfo')).toContainText(/pi is rate-limited until .*\d:\d\d/);
  await expect(page.getByRole('list', { name: 'Transcript' })).toContainText('429. Trying again in');

  await goTo(page, 'Settings');
  const engines = page.getByRole('region', { name: 'Engines' }).getByRole('listitem');
  await expect(engines.filter({ hasText: /^pi/ })).toContainText('Ready');
  await expect(engines.filter({ hasText: /^claude/ })).toContainText(/Not available.*engines.claude.path/s);
  await expect(field(page, 'Default model')).toBeVisible();
  await button(page, 'Check the set-up').click();
  await expect(page.getByRole('region', { name: 'Set-up' })).toContainText('pi stands in for claude');
});

test('running again keeps the schema, the tool limits and the conversation', async ({ page, world }) => {
  const task = '«call structured_output {"n":1}»';
  const schema = { type: 'object', required: ['n'] };
  for (const [slug, allow] of [
    ['some', ['read', 'bash(git diff:*)']],
    ['none', []],
  ]) {
    const limits = ['--allow-tools', allow.join(), '--deny-tools', 'write', '--schema', JSON.stringify(schema)];
    await world.zsw(['start', '--wait', '--conversation', '--slug', slug, '--task', task, ...limits]);
    await openRun(page, slug);
    await expect(runHeader(page)).toContainText(slug);
    await button(page, 'Run again').click();
    await expect(field(page, 'Denied tools')).toHaveValue('write');
    await field(page, 'Name').fill(`${slug} again`);
    await submitRun(page, `${slug} again`);

    const [{ subagentId }] = (await world.zsw(['list'])).json.filter((run) => run.slug === `${slug} again`);
    const { json } = await world.zsw(['status', '--id', subagentId]);
    expect(json).toMatchObject({ schema, conversation: true, tools: { allow, deny: ['write'] } });
  }
});

test('New run offers only what the chosen engine can do', async ({ launch, world }) => {
  world.home.write({ '.zsw/config.json': { engines: { plain: { command: ['sh', '{promptFile}'] } } } });
  const { page } = await launch();
  await goTo(page, 'New run');
  await page.getByText('Tools, schema and conversation').click();
  const beyondIt = page.getByText(/^(Only these tools|Denied tools|Keep the conversation open)$/);
  await expect(beyondIt).toHaveCount(3);

  await field(page, 'Engine').selectOption('plain');
  await expect(field(page, 'Runner').locator('option')).toHaveText(['Default', 'Process per turn, in a terminal']);
  await expect(beyondIt).toHaveCount(0);
  await expect(field(page, 'Thinking')).toBeDisabled();
});

test.describe('with a second engine', () => {
  test.use({ worldOptions: { engine: claude } });

  test("pi's providers are still offered, and attempts take the ticked engines in turn", async ({ page, world }) => {
    await expect(page.getByRole('contentinfo')).toContainText('claude');
    await goTo(page, 'Settings');
    await expect(field(page, 'Provider')).toContainText('Anthropic');

    const engines = { pi: { model: 'mock/m1' }, claude: claude.settings };
    world.home.write({ '.zsw/config.json': { engines } });
    await goTo(page, 'New run');
    await field(page, 'Task').fill('«say Done»');
    await field(page, 'Attempts').fill('2');
    for (const name of ['pi', 'claude']) await page.getByRole('checkbox', { name, exact: true }).check();
    await expect(page.getByText(/zsw start .*--engine pi,claude/)).toBeVisible();
    await page.getByRole('button', { name: /^Start/ }).click();
    await expect(page.getByRole('main')).toContainText('pi · mock/m1');
    await expect(page.getByRole('main')).toContainText('claude · ');
  });
});
