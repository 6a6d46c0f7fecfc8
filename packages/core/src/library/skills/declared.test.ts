import { existsSync, lstatSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { GitSource } from '../../contract/index.ts';
import { resolveSkills } from './declared.ts';

const skills = (folder, description, ...names) =>
  Object.fromEntries(
    names.map((name) => [`${folder}/${name}/SKILL.md`, `---\ndescription: ${description}\n---\nDo it.\n`]),
  );

function setUp(files = {}) {
  const home = createHome();
  onTestFinished(home.remove);
  home.write(files);
  const at = (path) => join(home.path, path);
  const scope = { cwd: home.createRepo(), env: home.env, root: at('.zsw'), plugins: [] };
  const remote = home.createRepo(skills('skills', 'remote', 'a', 'b', 'c', 'd'), 'remote');
  const head = () => ({ git: pathToFileURL(remote).href, commit: home.git(remote, 'rev-parse', 'HEAD').trim() });
  return {
    home,
    at,
    remote,
    head,
    resolve: (declared) => resolveSkills(declared, at('package'), scope, { mayFetch: true }),
  };
}

test('the package comes first, then the project, the user and a git source', async () => {
  const { head, resolve } = setUp({
    ...skills('package/skills', 'local', 'a', 'unasked'),
    ...skills('project/.claude/skills', 'project', 'a', 'b'),
    ...skills('.agents/skills', 'user', 'a', 'b', 'c'),
  });
  const found = await resolve({ local: ['a'], shared: ['a', 'b', 'c', 'd'], sources: [head()] });
  expect(found.map(({ name, description }) => `${name} ${description}`)).toEqual([
    'a local',
    'b project',
    'c user',
    'd remote',
  ]);
});

test('a source keeps to its commit, is fetched once, and brings no link', async () => {
  const { home, remote, head, resolve } = setUp();
  symlinkSync('../../../elsewhere', join(remote, 'skills/a/link'));
  home.git(remote, 'add', '-A');
  home.git(remote, 'commit', '-m', 'Link');
  const declared = { shared: ['a'], sources: [head()] };
  home.write(skills('remote/skills', 'moved on', 'a'));
  home.git(remote, 'commit', '-am', 'Later');

  const [[first], [together]] = await Promise.all([resolve(declared), resolve(declared)]);
  expect(first.description).toBe('remote');
  expect(lstatSync(join(dirname(first.file), 'link')).isFile()).toBe(true);
  rmSync(remote, { recursive: true });
  expect([together, ...(await resolve(declared))]).toEqual([first, first]);
});

test('a missing skill names the places searched, and a broken one lets no other stand in', async () => {
  const { at, head, resolve } = setUp({
    ...skills('.agents/skills', 'user', 'mine', 'broken'),
    'package/skills/broken/SKILL.md': '\0',
  });
  const missing = await resolve({ shared: ['absent'], sources: [head()] }).catch((error) => error);
  expect(missing.code).toBe('skill_not_found');
  for (const place of [at('package/skills'), at('project/.claude/skills'), at('.agents/skills'), head().git]) {
    expect(missing.message).toContain(place);
  }
  await expect(resolve({ local: ['mine'] })).rejects.toThrow(at('package/skills'));
  await expect(resolve({ shared: ['broken'] })).rejects.toThrow(at('package/skills/broken/SKILL.md'));
});

test('a source that cannot be fetched leaves nothing behind, and is not asked for a skill that is near', async () => {
  const { at, head, resolve } = setUp(skills('.agents/skills', 'user', 'near'));
  const sources = [{ ...head(), commit: 'f'.repeat(40) }];
  expect(await resolve({ shared: ['near'], sources })).toHaveLength(1);
  await expect(resolve({ shared: ['a'], sources })).rejects.toMatchObject({ code: 'git_failed' });
  expect(readdirSync(at('.zsw/state/sources'))).toEqual([]);
});

test("an address runs nothing, whatever the user's git allows", async () => {
  const { home, at, head, resolve } = setUp();
  home.git(home.path, 'config', '--global', 'protocol.ext.allow', 'always');
  for (const git of [`ext::touch ${at('ran')}`, `--upload-pack=touch ${at('ran')}`]) {
    const source = { ...head(), git };
    expect(GitSource.safeParse(source).success).toBe(false);
    await expect(resolve({ shared: ['a'], sources: [source] })).rejects.toMatchObject({ code: 'git_failed' });
  }
  expect(existsSync(at('ran'))).toBe(false);
});

test.each([
  ['https://example.com/team/skills.git', 'a'.repeat(40), true],
  ['git@example.com:team/skills.git', 'A'.repeat(40), true],
  ['https://example.com/team/skills.git', 'main', false],
  ['https://example.com/team/skills.git', 'a'.repeat(12), false],
  ['ssh://-option/skills', 'a'.repeat(40), false],
])('%s at %s is a source: %s', (git, commit, isValid) => {
  expect(GitSource.safeParse({ git, commit }).success).toBe(isValid);
});
