import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { driver } from '../support/runs.ts';
import { button, field, goTo, openRun, startAgent, tab } from '../support/screens.ts';

const LIMITS = Array.from({ length: 30 }, (_, index) => `export const limit${index + 1} = ${index + 1};\n`).join('');
const BLUE = 'R0lGODlhAQABAIAAAAAA/wAAACwAAAAAAQABAAACAkQBADs=';
const RED = 'R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=';
const HUGE = `const fs = require('fs');
fs.mkdirSync('many');
for (let n = 1000; n < 2000; n++) fs.writeFileSync('many/' + n + '.txt', 'file ' + n + '\\n');
const lines = (count) => Array.from({ length: count }, (_, n) => 'entry ' + (n + 1) + '\\n').join('');
fs.writeFileSync('a.lock', lines(20001));
fs.writeFileSync('b.min.js', 'x'.repeat(11e5));
fs.writeFileSync('c.txt', lines(19000));`;

test.use({
  worldOptions: {
    files: {
      'limits.js': LIMITS,
      'old-name.md': '# Notes\n',
      'run.sh': 'echo hello\n',
      'dot.gif': Buffer.from(BLUE, 'base64'),
      'huge.cjs': HUGE,
    },
  },
});

const card = (page, path) => page.getByRole('region', { name: path, exact: true });
const fileNames = (page) => page.getByRole('list', { name: 'Changed files' }).getByRole('button');
const edit = (oldText, newText) =>
  `«call edit ${JSON.stringify({ path: 'limits.js', edits: [{ oldText, newText }] })}»`;

test('a patch is watched, commented on, checked, and applied in parts', async ({ world, app }) => {
  const { page } = app;
  const { repo, home, model } = world;
  const read = (path) => readFileSync(join(repo, path), 'utf8');
  const limits = card(page, 'limits.js');
  const rest = `mv old-name.md notes.md; chmod +x run.sh; echo ${RED} | base64 --decode > dot.gif; printf 'caf\\351\\r\\n' > zh.txt`;
  await startAgent(page, {
    name: 'tuner',
    task: `«hold first»${edit('= 2;', '= 200;')}«hold second»${edit('= 28;', '= 2800;')}«run ${rest}»«say Tuned.»`,
  });

  await test.step('changes appear as the agent makes them', async () => {
    await tab(page, 'Changes').click();
    await expect(page.getByText('Files show up here as they are edited.')).toBeVisible();
    model.release('first');
    await expect(limits).toContainText('+export const limit2 = 200;');
    model.release('second');
    await expect(page.getByText('Applies cleanly')).toBeVisible();
    await expect(card(page, 'dot.gif').getByAltText('After')).toHaveAttribute('src', `data:image/gif;base64,${RED}`);
    await inspect(page, 'image');
    await button(limits, 'Show 19 unchanged lines').click();
    await expect(limits).toContainText('limit15 = 15;');
    await fileNames(page).last().click();
    await expect(card(page, 'notes.md')).toContainText('old-name.md → notes.md');
    await expect(card(page, 'run.sh')).toContainText('Now executable');
  });

  await test.step('comments go as one message, and what comes of them can be seen alone', async () => {
    await fileNames(page).nth(1).click();
    await button(limits, 'Comment on line 2').click();
    await page.keyboard.type('Too high');
    await page.getByRole('radio', { name: 'Split' }).check();
    await button(limits, 'Comment on removed line 28').click();
    await page.keyboard.insertText('Say why. «run echo Because > why.txt»');
    await button(page, 'Send to the agent').click();
    await expect(fileNames(page)).toHaveCount(6);
    expect(model.requests.at(-1).messages.findLast(({ role }) => role === 'user').text).toContain(
      'limits.js:2\n> export const limit2 = 200;\n\nToo high\n\nlimits.js, removed line 28\n> export const limit28 = 28;\n\nSay why.',
    );
    await page.getByRole('radio', { name: 'Since my last look' }).check();
    await expect(fileNames(page)).toHaveText([/why\.txt/]);
    await page.getByRole('radio', { name: 'All changes' }).check();
    await page.getByRole('radio', { name: 'Unified' }).check();
  });

  await test.step('a check vouches only for the files that it saw', async () => {
    await button(page, 'Checks').click();
    await field(page, 'Check command').fill('sleep 600');
    await button(page, 'Run checks').click();
    await button(page, 'Stop').click();
    await field(page, 'Check command').fill('cat why.txt');
    await button(page, 'Run checks').click();
    await expect(page.getByText('“cat why.txt” passes')).toBeVisible();
    await expect(page.getByRole('log')).toContainText('Because');
    writeFileSync(join(repo, 'mine.txt'), 'Mine\n');
    await button(page, 'Apply').click();
    await expect(page.getByText('has changed since the check passed')).toBeVisible();
    expect(read('limits.js')).toBe(LIMITS);
    await expect(page.getByText('Applies cleanly over your uncommitted file')).toBeVisible();
    await expect(page.getByText('“cat why.txt” passes')).toBeHidden();
    await button(page, 'Checks').click();
  });

  await test.step('the saved patch has the exact bytes', async () => {
    const file = join(home.path, 'saved.patch');
    await app.electron.evaluate(({ session }, file) => {
      globalThis.saved = new Promise((resolve) =>
        session.defaultSession.once('will-download', (_event, item) => {
          item.setSavePath(file);
          item.once('done', resolve);
        }),
      );
    }, file);
    await button(page, 'More').click();
    await page.getByRole('menuitem', { name: 'Save the patch…' }).click();
    await app.electron.evaluate(() => globalThis.saved.then(() => {}));
    const [run] = (await (await world.connect()).call('runs.list', {})).runs;
    expect(readFileSync(file)).toEqual(readFileSync(run.patch.file));
  });

  await test.step('only what is ticked goes to a branch, or to the checkout', async () => {
    await fileNames(page).first().click();
    for (const key of ['x', 'j', 'j', 'j', 'k', 'x']) await page.keyboard.press(key);
    await expect(button(page, 'Apply 4 of 6 files')).toBeVisible();
    await field(limits, 'Include lines 25–30').uncheck();
    await button(page, 'Commit to branch').click();
    await button(page.getByRole('dialog'), 'Commit').click();
    await expect(page.getByText('Committed to zsw/tuner')).toBeVisible();
    expect(home.git(repo, 'diff', '--name-only', 'HEAD', 'zsw/tuner').trim()).toBe(
      'limits.js\nrun.sh\nwhy.txt\nzh.txt',
    );

    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(page.getByText('Applied tuner')).toBeVisible();
    expect(read('limits.js')).toBe(LIMITS.replace('= 2;', '= 200;'));
    expect(existsSync(join(repo, 'notes.md'))).toBe(false);
    await expect(limits).toContainText(/Lines 1–5Applied.*Lines 25–30(?!Applied)/);
    await expect(field(limits, 'Include lines 1–5')).toBeDisabled();
    await inspect(page, 'partly-applied');
  });

  await test.step('a discard says what stays', async () => {
    await button(page, 'Discard').click();
    await expect(page.getByRole('main')).toContainText('What was applied stays in your checkout, including run.sh');
    await button(page, 'Restore').click();
  });

  await test.step('a double click applies the rest once, and Undo takes all of it out', async () => {
    await field(page, 'Include every file').click();
    await button(page, 'Apply').dblclick();
    await expect(button(page, 'Discard')).toBeHidden();
    expect(read('limits.js')).toContain('= 2800;');
    await button(page.getByRole('main'), 'Undo').click();
    await expect(page.getByText('Took tuner back out')).toBeVisible();
    expect(home.git(repo, 'status', '--porcelain').trim()).toBe('?? mine.txt');
  });

  await test.step('a hunk that was unticked goes in once the agent has fixed it', async () => {
    await fileNames(page).nth(1).click();
    await field(limits, 'Include lines 25–30').uncheck();
    await button(limits, 'Comment on line 28').click();
    await page.keyboard.insertText(edit('= 2800;', '= 280;'));
    await button(page, 'Send to the agent').click();
    await expect(limits).toContainText('= 280;');
    await page.getByRole('radio', { name: 'Since my last look' }).check();
    await expect(fileNames(page)).toHaveText([/limits\.js/]);
    await button(page, 'Apply').click();
    await expect.poll(() => read('limits.js')).toContain('= 280;');
  });

  await test.step('what the agent revises goes in, and what it takes back can be taken out', async () => {
    await page.getByRole('radio', { name: 'All changes' }).check();
    const [{ id }] = (await (await world.connect()).call('runs.list', {})).runs;
    const message = (text) => world.zsw(['message', '--id', id, '--wait', '--text', text]);
    await message(edit('= 200;', '= 201;'));
    await expect(limits).toContainText(/= 201;.*Lines 25–30Applied/);
    await button(page, 'Apply').click();
    await expect.poll(() => read('limits.js')).toContain('= 201;');

    await message('«run git reset -q --hard && git clean -fq»');
    await expect(page.getByText('No changes', { exact: true })).toBeVisible();
    await expect(page.getByText('The agent has taken back changes')).toBeVisible();
    await inspect(page, 'taken-back');
    await button(page.getByRole('main'), 'Undo').click();
    await expect.poll(() => home.git(repo, 'status', '--porcelain').trim()).toBe('?? mine.txt');
  });
});

test("a patch shows where it stands against the user's own work", async ({ world, page }) => {
  const { repo, home } = world;
  const host = driver(await world.connect(), repo);
  const read = (path) => readFileSync(join(repo, path), 'utf8');
  const main = page.getByRole('main');

  await test.step("removing the user's file takes a tick on that file, and a branch leaves every action", async () => {
    writeFileSync(join(repo, 'mine.txt'), 'Mine\n');
    await host.run('«run rm mine.txt; touch one two»', { slug: 'tidy', worktree: true });
    await openRun(page, 'tidy');
    await expect(main).toContainText('Leaves out mine.txt, to keep your uncommitted work');
    await inspect(page, 'left-out');
    await field(page, 'Include two').first().uncheck();
    await button(page, 'Apply 1 of 3 files').click();
    await expect(card(page, 'one')).toContainText('Applied');
    expect(read('mine.txt')).toBe('Mine\n');
    await field(page, 'Include mine.txt').first().check();
    await expect(main).not.toContainText('Leaves out');
    await button(page, 'Apply 1 of 2 files').click();
    await expect.poll(() => existsSync(join(repo, 'mine.txt'))).toBe(false);

    await host.run('«run touch three»', { slug: 'aside', worktree: true });
    await openRun(page, 'aside');
    await expect(card(page, 'three')).toBeVisible();
    await button(page, 'Commit to branch').click();
    await button(page.getByRole('dialog'), 'Commit').click();
    await expect(main).toContainText('On branch zsw/aside');
    await inspect(page, 'on-branch');
    await button(page, 'Apply').click();
    await expect.poll(() => existsSync(join(repo, 'three'))).toBe(true);
  });

  await test.step("a conflict shows both sides, and after a redo only the agent's changes are new", async () => {
    const { id } = await host.run(`${edit('= 2;', '= 200;')}«run printf 'A\\0' > dot.gif»`, {
      slug: 'rival',
      worktree: true,
    });
    writeFileSync(join(repo, 'limits.js'), LIMITS.replace('= 2;', '= 22;'));
    writeFileSync(join(repo, 'dot.gif'), Buffer.from(RED, 'base64'));
    writeFileSync(join(repo, 'later.txt'), 'Later\n');
    await openRun(page, 'rival');
    const sides = page.getByRole('table', { name: 'Conflicts in limits.js' }).getByRole('cell');
    await expect(sides).toHaveText(['export const limit2 = 22;', 'export const limit2 = 200;']);
    await inspect(page, 'conflict');

    await button(page, 'Have the agent redo it').click();
    await expect(page.getByText('rival is settling the conflicts')).toBeVisible();
    await host.wait(id);
    await page.getByRole('radio', { name: 'Since my last look' }).check();
    await expect(fileNames(page)).toHaveText([/limits\.js/]);
    await page.getByRole('radio', { name: 'All changes' }).check();
  });

  await test.step('a conflict that the agent left stays one, until the user chooses a side', async () => {
    await expect(main).toContainText('Conflicts with your checkout');
    await field(page, 'Include limits.js').first().uncheck();
    await button(page, 'Apply 1 of 2 files').click();
    await expect(page.getByText('Untick that file').first()).toBeVisible();
    await button(page, 'Use the agent’s version').click();
    await expect.poll(() => read('dot.gif')).toBe('A\0');
  });

  await test.step("the patches that a workflow's agents left are in the review queue", async () => {
    const script = `export const meta = { name: 'flow', description: 'Leaves a patch' }
      await agent('«run touch four»', { label: 'helper', isolation: 'worktree' })`;
    writeFileSync(join(home.path, 'flow.js'), script);
    await world.zsw(['run', join(home.path, 'flow.js')]);
    await goTo(page, 'Review queue');
    await page
      .getByRole('list', { name: 'Patches to review' })
      .getByRole('button', { name: /helper/ })
      .click();
    await expect(card(page, 'four')).toBeVisible();
    await button(page, 'Apply').click();
    await expect.poll(() => existsSync(join(repo, 'four'))).toBe(true);
  });
});

test('a huge patch is drawn only where it is looked at, and applied in full', async ({ world, page }) => {
  await world.zsw(['start', '--worktree', '--wait', '--slug', 'huge', '--task', '«run node huge.cjs»«say Made.»']);
  await openRun(page, 'huge');
  await expect(card(page, 'a.lock')).toContainText('This is a lock file.');
  await button(card(page, 'b.min.js'), 'Show it').click();
  await expect(card(page, 'b.min.js')).toContainText('too large to show');
  await button(card(page, 'c.txt'), 'Show it').click();
  await expect(card(page, 'c.txt')).toContainText('entry 20');
  await fileNames(page).nth(3).click();
  await expect(card(page, 'many/1000.txt')).toBeInViewport();
  await page.getByRole('list', { name: 'Diffs' }).evaluate((list) => list.parentElement.scrollBy(0, -300));
  await expect(page.getByText('entry 19000')).toBeInViewport();
  await page.getByRole('list', { name: 'Changed files' }).evaluate((list) => list.parentElement.scrollTo(0, 1e6));
  await fileNames(page).filter({ hasText: '1999.txt' }).click();
  await expect(page.getByText('file 1999')).toBeInViewport();
  expect(await page.locator('*').count()).toBeLessThan(3000);

  await button(page, 'Apply').click();
  await expect(page.getByText('Applied huge')).toBeVisible();
  expect(statSync(join(world.repo, 'b.min.js')).size).toBe(11e5);
  expect(readFileSync(join(world.repo, 'a.lock'), 'utf8').split('\n').at(-2)).toBe('entry 20001');
});
