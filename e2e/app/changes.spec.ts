import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { button, field, openRun, startAgent, tab } from '../support/screens.ts';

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
