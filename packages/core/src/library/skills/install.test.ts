import { lstatSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { installSkill, sealed } from './install.ts';

const SHARED = '.agents/skills/zsw/SKILL.md';

function setUp(files = {}) {
  const home = createHome();
  onTestFinished(home.remove);
  home.write(files);
  const install = (force = false, env = {}) =>
    installSkill({ cwd: home.path, root: home.path, plugins: [], env: { ...home.env, ...env } }, force);
  return { home, install, read: (file = SHARED) => readFileSync(join(home.path, file), 'utf8') };
}

test("writes a shared copy and one in Claude Code's folder, once", () => {
  const { home, install } = setUp();
  expect(install(false, { CLAUDE_CONFIG_DIR: '~/work-claude' })).toMatchObject([
    { file: join(home.path, SHARED), state: 'installed' },
    { file: join(home.path, 'work-claude/skills/zsw/SKILL.md'), state: 'installed' },
  ]);
  expect(install()[0].state).toBe('current');
});

test.for([
  ['as written', sealed('Old\nadvice.\n')],
  ['saved with CRLF and a byte-order mark', `\uFEFF${sealed('Old\nadvice.\n').replaceAll('\n', '\r\n')}\r\n`],
])("replaces an older version's copy, %s", ([, old]) => {
  const { install, read } = setUp({ [SHARED]: old });
  expect(install()[0]).toMatchObject({ state: 'updated', backup: null });
  expect(read()).toContain('name: zsw');
});

test.for([
  ['changed', sealed('Old advice.\n').replace('Old', 'My')],
  ['added to', `${sealed('Old advice.\n')}And mine.\n`],
  ['wrote', 'My own skill.\n'],
])('keeps a file that the user %s, and backs it up when forced', ([, mine]) => {
  const { install, read } = setUp({ [SHARED]: mine });
  expect(install().map(({ state }) => state)).toEqual(['kept', 'installed']);
  expect(read()).toBe(mine);
  const [{ backup }] = install(true);
  expect(readFileSync(backup, 'utf8')).toBe(mine);
  expect(read()).toContain('name: zsw');
});

test('writes through a link', () => {
  const { home, install, read } = setUp({ 'dotfiles/zsw.md': sealed('Old advice.\n') });
  mkdirSync(join(home.path, SHARED, '..'), { recursive: true });
  symlinkSync(join(home.path, 'dotfiles/zsw.md'), join(home.path, SHARED));
  install();
  expect(lstatSync(join(home.path, SHARED)).isSymbolicLink()).toBe(true);
  expect(read('dotfiles/zsw.md')).toContain('name: zsw');
});

test('names a place that cannot be written', () => {
  expect(setUp({ '.agents': 'A file.' }).install).toThrow(/\.agents\/skills\/zsw\/SKILL\.md could not be written/);
});
