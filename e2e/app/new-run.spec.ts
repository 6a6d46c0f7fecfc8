import { execFile } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '../support/app.ts';
import { button, field, goTo, openRun, runHeader, submitRun } from '../support/screens.ts';
import { CLI } from '../support/world.ts';

test('bad input is explained in place, keeps the draft and starts nothing', async ({ world, launch }) => {
  const app = await launch();
  const { page } = app;
  const worktree = page.getByRole('switch', { name: 'Work in a worktree' });
  async function expectRefusal(text) {
    await page.getByRole('button', { name: /^Start/ }).click();
    await expect(page.getByRole('alert')).toContainText(text);
  }

  await goTo(page, 'New run');
  await expect(worktree).toBeChecked();
  await field(page, 'Task').fill('  \n');
  await expectRefusal('The task is empty');

  await field(page, 'Task').fill('A long and careful task');
  await field(page, 'Directory').fill(join(world.repo, 'nowhere'));
  await expectRefusal('nowhere');

  await field(page, 'Directory').fill(world.home.path);
  await expect(worktree).not.toBeChecked();
  await worktree.click();
  await expectRefusal('git repository');

  await field(page, 'Directory').fill(world.repo);
  await field(page, 'Model').selectOption('mock/m2');
  expect((await world.zsw(['list', '--all'])).stdout).not.toContain('"sa-');
  expect(world.model.requests).toEqual([]);

  await expect
    .poll(() => page.evaluate(async () => Object.values((await zsw.preferences.get()).drafts ?? {})))
    .toContain('mock/m2');
  await app.quit();
  const reopened = (await launch()).page;
  await goTo(reopened, 'New run');
  await expect(field(reopened, 'Task')).toHaveValue('A long and careful task');
  await expect(field(reopened, 'Model')).toHaveValue('mock/m2');
});

test('the command line that it shows starts the same run', async ({ page, world }) => {
  const task = `Say "it's $HOME" and \`date\`;\nthen 停止!`;
  await goTo(page, 'New run');
  await field(page, 'Task').fill(task);
  await field(page, 'Model').selectOption('mock/m2');
  await field(page, 'Thinking').selectOption('high');
  await field(page, 'Access').selectOption('read-only');
  await field(page, 'Time limit in minutes').fill('5');

  const command = await page.getByRole('region', { name: 'The same from a terminal' }).locator('code').textContent();
  const env = { ...world.home.env, PATH: dirname(CLI) + delimiter + world.home.env.PATH };
  await promisify(execFile)('sh', ['-c', command], { env });

  const host = await world.connect();
  const [{ id, slug }] = (await host.call('runs.list', {})).runs;
  expect(await host.call('runs.get', { id })).toMatchObject({
    task,
    cwd: world.repo,
    model: 'mock/m2',
    thinking: 'high',
    access: 'read-only',
    timeoutMs: 300_000,
    isolated: true,
  });

  await host.call('runs.wait', { ids: [id] });
  await openRun(page, slug);
  await button(runHeader(page), 'More for this run').click();
  await page.getByRole('menuitem', { name: 'Fork the conversation' }).click();
  await field(page, 'Task').fill('branch');
  await submitRun(page, 'branch');
  expect((await host.call('runs.list', {})).runs[0]).toMatchObject({ forkedFrom: id, access: 'read-only' });
});

test('a refused login says what to do, and running again does not lose a draft', async ({ page, world }) => {
  await world.zsw(['start', '--wait', '--slug', 'locked-out', '--model', 'mock/m2', '--task', '«fail 401»']);
  await goTo(page, 'New run');
  await field(page, 'Task').fill('Half a thought');
  await openRun(page, 'locked-out');
  await expect(runHeader(page).getByRole('alert')).toContainText(/log ?in/i);

  await button(page, 'Run again').click();
  await expect(field(page, 'Task')).toHaveValue('«fail 401»');
  await expect(field(page, 'Model')).toHaveValue('mock/m2');
  await button(page, 'Undo').click();
  await expect(field(page, 'Task')).toHaveValue('Half a thought');
});

test('a run starts from the base that is typed, shows it, and offers it again', async ({ page, world }) => {
  world.home.git(world.repo, 'tag', 'v1');
  await goTo(page, 'New run');
  await field(page, 'Task').fill('Say hello');
  await field(page, 'Base').fill('v2');
  await page.getByRole('button', { name: /^Start/ }).click();
  await expect(page.getByRole('alert')).toContainText('"v2" names no commit');
  await field(page, 'Base').fill('v1');
  await page.getByRole('button', { name: /^Start/ }).click();
  await page.getByRole('tab', { name: 'Details' }).click();
  await expect(page.getByText(world.home.git(world.repo, 'rev-parse', 'v1').trim())).toContainText('v1');
  await button(page, 'Run again').click();
  await expect(field(page, 'Base')).toHaveValue('v1');
});
