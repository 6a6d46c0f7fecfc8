import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { button, field, goTo, tab } from '../support/screens.ts';

test.use({
  worldOptions: {
    files: {
      '.zsw/config.json': { setup: 'echo ready' },
      '.zsw/agents/tester.md': '---\nname: tester\ndescription: Writes tests\ntools: Read, Grep\n---\nWrite tests.\n',
    },
  },
});

test('settings reach the host, and the language and theme change at once', async ({ page, world }) => {
  const saved = () => JSON.parse(readFileSync(join(world.home.path, '.zsw/config.json'), 'utf8'));
  await goTo(page, 'Settings');
  await field(page, 'Default model').selectOption('mock/m2');
  await expect(page.getByRole('contentinfo')).toContainText('mock/m2');
  await field(page, 'Agents at once').fill('12');
  await page.keyboard.press('Enter');
  await expect.poll(saved).toMatchObject({ maxConcurrent: 12, engines: { pi: { model: 'mock/m2' } } });

  const trust = page.getByRole('region', { name: 'Trust' });
  await expect(trust).toContainText('echo ready');
  await button(trust, 'Trust this project').click();
  await expect(trust).toContainText('Trusted:');

  const skill = '.claude/skills/zsw/SKILL.md';
  world.home.write({ [skill]: 'My own' });
  await button(page, 'Install the skill').click();
  await button(page, 'Replace mine, with a backup').click();
  const backup = await page.getByText(/\.bak$/).textContent();
  expect(readFileSync(backup, 'utf8')).toBe('My own');
  expect(readFileSync(join(world.home.path, skill), 'utf8')).toContain('zsw start');

  await field(page, 'Theme').selectOption('dark');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(15, 17, 21)');
  await field(page, 'Language').selectOption('zh-CN');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('设置');
});

test('the palette opens the library, whose agent files lead to New run', async ({ page }) => {
  await expect(page.getByText('No runs yet')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+K');
  await page.getByRole('dialog').getByRole('combobox').pressSequentially('libr');
  await page.keyboard.press('Enter');

  await tab(page, 'Agents').click();
  await field(page, 'Filter by name or description').fill('writes TESTS');
  await expect(page.getByRole('tabpanel')).toContainText('Read, Grep');
  await button(page, 'Use in a new run').click();
  await expect(field(page, 'Agent file')).toHaveValue('tester');
});

test('the project is checked, stopped and checked again, and its settings are saved', async ({ page, world }) => {
  const useTest = (test) => world.home.write({ 'project/package.json': { scripts: { test, dev: 'node server.js' } } });
  useTest('echo waiting; sleep 600');
  await goTo(page, 'Settings');
  const project = page.getByRole('region', { name: 'This project' });
  await button(project, 'Check this project').click();
  await expect(project).toContainText('which you have not trusted');

  await button(page, 'Trust this project').click();
  await expect(page.getByRole('region', { name: 'Trust' })).toContainText('Trusted:');
  await button(project, 'Check this project').click();
  await expect(project.getByRole('log')).toContainText(/^waiting$/m);
  await button(project, 'Stop').click();
  await expect(project).toContainText('It was stopped.');

  useTest('curl -fsS http://registry.test/');
  await button(project, 'Check this project').click();
  await expect(project).toContainText('The check command `npm test` exited with');
  await button(project, 'Save them').scrollIntoViewIfNeeded();
  await inspect(page, 'project-doctor');
  await button(project, 'Always allow in this project').click();
  await expect(page.getByRole('list', { name: 'Standing permissions' })).toContainText('registry.test:80');
  await button(project, 'Save them').click();
  await expect(page.getByRole('region', { name: 'Trust' })).toContainText(/Trusted:.*npm test.*npm run dev/);
});
