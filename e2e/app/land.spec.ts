import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { driver } from '../support/runs.ts';
import { button, field, goTo, write } from '../support/screens.ts';

test.describe('landing', () => {
  const check = 'test ! -e broken.txt || { echo Found a broken file; exit 1; }';
  test.use({ worldOptions: { files: { 'title.txt': 'Old\n', '.zsw/config.json': { check } } } });

  test('patches land in the chosen order, without the one that collides or the one that fails', async ({
    world,
    page,
  }) => {
    const read = (path) => readFileSync(join(world.repo, path), 'utf8');
    const row = (name) => page.getByRole('main').getByRole('listitem', { name, exact: true });
    const client = await world.connect();
    const ids = [];
    for (const [slug, path] of [
      ['red', 'title.txt'],
      ['blue', 'title.txt'],
      ['breaker', 'broken.txt'],
      ['notes', 'notes.txt'],
    ]) {
      ids.push(
        (await client.call('agents.start', { slug, task: write(path, `${slug}\n`), cwd: world.repo, worktree: true }))
          .id,
      );
    }
    await client.call('runs.wait', { ids });

    await expect(page.getByText('4 patches wait in project · 1 pair collides')).toBeVisible();
    await button(page, 'Land together').click();
    await expect(row('blue')).toContainText('Collides with red in title.txt, and is left out');
    await button(page, 'Move blue up').click();
    await expect(row('red')).toContainText('Collides with blue in title.txt, and is left out');
    await expect(field(page, 'Check command')).toHaveValue(check);

    await field(page, 'Check command').fill('expr 40 + 2; sleep 600');
    await button(page, 'Check and land 4 patches').click();
    await expect(page.getByRole('log')).toContainText('42');
    await page.reload();
    await button(page, 'Show the landing').click();
    await expect(row('blue')).toContainText('Being checked');
    await button(page, 'Stop').click();
    await expect(field(page, 'Check command')).toHaveValue(check);
    expect(read('title.txt')).toBe('Old\n');

    await button(page, 'Move blue up').click();
    await button(page, 'Check and land 4 patches').click();
    await expect(page.getByRole('alert')).toBeVisible();
    await page.getByRole('alert').getByRole('button').click();
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^Trust/ })
      .click();
    await expect(page.getByRole('dialog').getByRole('button', { name: /^Trust/ })).toBeHidden();
    await inspect(page, 'trust');
    await page.keyboard.press('Escape');
    await button(page, 'Check and land 4 patches').click();

    await expect(page.getByRole('heading', { name: 'Landed 2 of 4' })).toBeVisible();
    await expect(row('red')).toContainText('Conflicts with your checkout in title.txt');
    await expect(row('breaker')).toContainText('Found a broken file');
    expect([read('title.txt'), read('notes.txt')]).toEqual(['blue\n', 'notes\n']);
    expect(existsSync(join(world.repo, 'broken.txt'))).toBe(false);

    await button(row('breaker'), 'Review').click();
    await button(page, 'Show the landing').click();
    await expect(page.getByText('Checks pass on exactly the files')).toBeVisible();
    await page.reload();
    await expect(page.getByText('project · Landed 2 of 4')).toBeVisible();
    await inspect(page, 'landing-line');
    await button(page, 'Show the landing').click();

    await button(row('red'), 'Have the agent redo it').click();
    await expect(page.getByText('red is settling the conflicts')).toBeVisible();
    writeFileSync(join(world.repo, 'title.txt'), 'Mine\n');
    await button(page, 'Undo all').click();
    await expect(page.getByText('without losing later changes').first()).toBeVisible();
    expect(read('notes.txt')).toBe('notes\n');
    writeFileSync(join(world.repo, 'title.txt'), 'blue\n');
    await world.zsw(['message', '--id', ids[3], '--wait', '--text', write('more.txt', 'x')]);
    await expect(row('notes')).toContainText('The agent has worked on it since');
    await button(page, 'Undo all').click();
    await expect(field(page, 'Include blue')).toBeVisible();
    expect(world.home.git(world.repo, 'status', '--porcelain')).toBe('');
  });

  test('the queue acts once for each press, and what was ticked lands', async ({ world, page }) => {
    const host = driver(await world.connect(), world.repo);
    for (const slug of ['one', 'two', 'three'])
      await host.run(`«run touch ${slug}-a ${slug}-b»`, { slug, worktree: true });
    const status = () => world.home.git(world.repo, 'status', '--porcelain');
    await goTo(page, 'Review queue');

    await test.step('Ctrl+Enter held down applies one patch', async () => {
      await expect(page.getByText('Applies cleanly')).toBeVisible();
      await page.keyboard.down('ControlOrMeta');
      await page.keyboard.down('Enter');
      await expect(field(page, 'Include two-a').first()).toBeVisible();
      await expect(page.getByText('Applies cleanly')).toBeVisible();
      await page.keyboard.down('Enter');
      for (const key of ['Enter', 'ControlOrMeta']) await page.keyboard.up(key);
    });

    await test.step('a double click accepts one, and a file that is unticked afterwards stays so', async () => {
      await page.getByRole('button', { name: /^Accept/ }).dblclick();
      await expect(page.getByText('2 of 2 · 1 accepted')).toBeVisible();
      await page.keyboard.press('p');
      await field(page, 'Include two-b').first().uncheck();
      await expect(page.getByText('only what is ticked will land')).toBeVisible();
      await page.reload();
      await goTo(page, 'Review queue');
      await expect(page.getByText('1 of 2 · 1 accepted')).toBeVisible();
      await expect(field(page, 'Include two-b').first()).not.toBeChecked();
    });

    await test.step("another command does not pass for the project's check", async () => {
      await field(page, 'Include two-b').first().check();
      await button(page, 'Checks').click();
      await field(page, 'Check command').fill('ls');
      await button(page, 'Run checks').click();
      await expect(page.getByText('“ls” passes')).toBeVisible();
      await expect(page.getByText('The project’s check is not run')).toBeVisible();
      await inspect(page, 'other-check');
      await field(page, 'Include two-b').first().uncheck();
    });

    await test.step('a mistyped check is blamed, and the patch is still accepted', async () => {
      await page.keyboard.press('l');
      await expect(field(page, 'Check command')).toHaveValue(check);
      await field(page, 'Check command').fill('npm-tset');
      await button(page, 'Check and land 1 patch').click();
      await expect(page.getByRole('note')).toContainText('The check “npm-tset” is broken');
      await expect(page.getByRole('log')).toContainText('not found');
      await inspect(page, 'broken-check');
      await field(page, 'Check command').fill('');
      await button(page, 'Land 1 patch').click();
      await expect(page.getByRole('heading', { name: 'Landed 1 of 1' })).toBeVisible();
      expect(status()).toBe('?? one-a\n?? one-b\n?? two-a\n');
      await expect(page.getByText('Landed in part')).toBeVisible();
    });

    await test.step('Undo all leaves what was applied before the landing', async () => {
      await goTo(page, 'Overview');
      await button(page, 'Land together').click();
      await expect(field(page, 'Check command')).toHaveValue(check);
      await field(page, 'Check command').fill('');
      await button(page, 'Land 2 patches').click();
      await expect(page.getByRole('heading', { name: 'Landed 2 of 2' })).toBeVisible();
      await button(page, 'Undo all').click();
      await expect.poll(status).toBe('?? one-a\n?? one-b\n?? two-a\n');
    });
  });
});

test('accepted patches land one project after the other by keyboard, and each is offered once', async ({
  world,
  page,
}) => {
  const repos = [world.repo, world.home.createRepo(undefined, 'billing')];
  const client = await world.connect();
  for (const [index, cwd] of [world.repo, ...repos].entries()) {
    const { id } = await client.call('agents.start', { task: write('new.txt', `${index}`), cwd, worktree: true });
    await client.call('runs.wait', { ids: [id] });
  }
  await goTo(page, 'Review queue');
  for (const count of [0, 1, 2]) {
    await expect(page.getByText(`${count + 1} of 3 · ${count} accepted`)).toBeVisible();
    await page.keyboard.press('a');
  }
  await expect(page.getByText('3 accepted')).toBeVisible();
  async function landNext(count) {
    await page.keyboard.press('l');
    await expect(page.getByRole('button', { name: `Land ${count} patch` })).toBeEnabled();
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(page.getByRole('heading', { name: `Landed 1 of ${count}` })).toBeVisible();
  }
  await landNext(2);
  await expect(page.getByRole('note')).toContainText('1 accepted patch waits in billing');
  await inspect(page, 'land-next');
  await landNext(1);
  await expect(page.getByRole('note')).toBeHidden();
  expect(repos.map((repo) => readFileSync(join(repo, 'new.txt'), 'utf8'))).toEqual(['0', '2']);
});

test.describe('an attempt that still works', () => {
  const isHeld = ({ model, messages }) => model === 'm2' && messages.at(-1).role === 'tool';
  async function* silence({ signal }) {
    yield { text: 'Nearly' };
    await once(signal, 'abort');
  }
  const script = (request) => (isHeld(request) ? silence(request) : undefined);
  test.use({ worldOptions: { script } });

  test('is stopped and discarded when another is picked', async ({ world, page }) => {
    const attempt = (model) => page.getByRole('region', { name: /^Attempt/ }).filter({ hasText: `mock/${model}` });
    await goTo(page, 'New run');
    await field(page, 'Task').fill(write('new.txt', 'x'));
    await field(page, 'Attempts').fill('2');
    for (const name of ['mock/m1', 'mock/m2']) await page.getByRole('checkbox', { name }).check();
    await page.getByRole('button', { name: /^Start/ }).click();
    await expect.poll(() => world.model.requests.some(isHeld)).toBe(true);
    await button(attempt('m1'), 'Pick this one').click();
    await expect(attempt('m2')).toContainText('Discarded');
    const { runs } = await (await world.connect()).call('runs.list', {});
    expect(runs.map(({ status }) => status).sort()).toEqual(['cancelled', 'closed']);
  });
});

test('attempts that a quit interrupted are resumed before they are compared', async ({ world, launch }) => {
  const app = await launch();
  const task = `${write('new.txt', 'x')}«hold held»«say Finished.»`;
  await world.zsw(['start', '--slug', 'two-tries', '--attempts', '2', '--task', task]);
  await expect.poll(() => world.model.requests.length).toBe(4);
  await app.quit();

  const { page } = await launch();
  const rows = page.getByRole('region', { name: 'Needs you' }).getByRole('listitem');
  await expect(rows).toHaveText([/^2 runs.*were interrupted/]);
  await goTo(page, 'History');
  await button(page.getByRole('main'), 'two-tries').first().click();
  await inspect(page, 'attempt-preview');
  await button(page, 'Compare').click();
  await expect(button(page, 'Resume')).toHaveCount(2);
  await inspect(page, 'interrupted-attempts');

  world.model.release('held');
  await goTo(page, 'Overview');
  await button(rows, 'Resume all').click();
  await expect(rows).toHaveText([/2 attempts finishedCompare$/]);
});
