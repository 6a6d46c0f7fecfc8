import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { expect, test } from 'vitest';
import { sharedHost } from '../support/shared-host.ts';
import { accessWorld } from './fixture.ts';

const { hostedWorld } = sharedHost();

const EXTENSION = `import { writeFileSync } from 'node:fs';
export default () => writeFileSync(process.env.HOME + '/extension-ran', '');`;

test('zsw trust prints what it allows, lapses when a command changes, and can be taken back', async () => {
  const files = {
    '.zsw/config.json': { setup: 'npm ci' },
    '.zsw/workflows/x.js': 'exports.run = () => 1',
    'app/main.js': '',
  };
  const { home, repo, zsw } = await hostedWorld({ files });
  const state = async () => (await zsw(['trust', '--show'])).json.state;
  expect(await state()).toBe('untrusted');

  expect((await zsw(['trust', '--cwd', 'app'])).json).toMatchObject({
    project: repo,
    trusted: true,
    allows: [
      { kind: 'setup', subject: 'npm ci' },
      { kind: 'scripts', subject: '.zsw/workflows' },
    ],
  });
  expect(home.git(repo, 'status', '--short', '--ignored')).toBe('');

  writeFiles(repo, { '.zsw/config.json': '\ufeff{\r\n  "keep": ["node_modules"], "setup": "npm ci"\r\n}' });
  expect(await state()).toBe('trusted');
  writeFiles(repo, { '.zsw/config.json': { setup: 'npm ci', check: 'npm test' } });
  expect(await state()).toBe('changed');
  await zsw(['trust']);
  expect((await zsw(['trust', '--revoke'])).json.state).toBe('untrusted');
});

test("a repository's extension loads only once it is trusted, and only as it was then", async () => {
  const { home, repo, run, transcript, zsw } = await hostedWorld({ files: { '.pi/extensions/mark.ts': EXTENSION } });
  const ran = () => existsSync(join(home.path, 'extension-ran'));
  expect(await run('«say hello»')).toMatchObject({ status: 'closed' });
  expect(ran()).toBe(false);
  await zsw(['trust']);
  await run('«say hello»');
  expect(ran()).toBe(true);

  rmSync(join(home.path, 'extension-ran'));
  writeFiles(repo, { '.pi/extensions/mark.ts': `${EXTENSION}\n// Pulled since.` });
  const { id } = await run('«say hello»', { worktree: true });
  expect(ran()).toBe(false);
  expect((await transcript(id))[0].text).toContain('since you trusted this project: .pi/extensions/mark.ts.');
});

test('trust lapses for whatever can run outside the sandbox, and for nothing else', () => {
  const { repo, trust, newRun } = accessWorld({ '.claude/settings.json': { model: 'a' }, 'app/main.js': '' });
  trust.trust(repo);
  writeFiles(repo, {
    '.claude/settings.json': { model: 'a', permissions: { allow: ['Bash(ls)'] } },
    '.claude/skills/notes/SKILL.md': '---\nname: notes\n---\nTake notes.',
    '.opencode/node_modules/x/index.js': '',
    '.zsw/workflows/script.js': "export const meta = { description: 'Lists exports' };",
  });
  expect(trust.inspect(repo).state).toBe('trusted');

  const code = {
    '.claude/settings.json': { hooks: {} },
    '.claude/hooks/stop.sh': 'true',
    '.claude/skills/notes/SKILL.md': '---\nhooks:\n  Stop: []\n---\n',
    '.codex/config.toml': '',
    '.opencode/plugins/a.js': '',
    '.mcp.json': {},
    '.agents/workflows/module.js': '// export const meta\nmodule.exports = {};',
  };
  for (const [path, content] of Object.entries(code)) {
    writeFiles(repo, { [path]: content });
    expect(trust.inspect(repo)).toMatchObject({ state: 'changed', changed: [path] });
    expect(() => trust.require(repo, 'It')).toThrow(path);
    trust.trust(repo);
  }

  writeFiles(repo, { 'app/.pi/extensions/a.ts': '' });
  const covers = (cwd) => trust.covers({ id: newRun().id, project: repo }, cwd);
  expect([repo, join(repo, 'app')].map(covers)).toEqual([true, false]);
  trust.trust(join(repo, 'app'));
  trust.trust(repo);
  expect(covers(join(repo, 'app'))).toBe(true);
});

test('trust lapses with the files that an extension or a module imports, however it names them', () => {
  const imported = ['lib/a.ts', 'lib/b.ts', 'lib/c/index.js', 'lib/data.json', 'tools/d.cjs'];
  const files = {
    '.pi/extensions/main.ts': "import { a } from '../../lib/a.ts';\r\nimport '../../node_modules/x/index.js';",
    '.zsw/workflows/module.js': "exports.run = require('../../tools/d.cjs');",
    'lib/a.ts': 'export * from "./b.js"; await import(\n`./c`);',
    'lib/b.ts': "import './a';",
    'lib/c/index.js': "require('../data');",
    'lib/data.json': '{}',
    'tools/d.cjs': '',
  };
  const { repo, trust } = accessWorld(files);
  trust.trust(repo);
  writeFiles(repo, { 'lib/other.ts': '', 'node_modules/x/index.js': '' });
  expect(trust.inspect(repo).state).toBe('trusted');

  for (const path of [...imported, 'lib/b.js']) {
    writeFiles(repo, { [path]: `${files[path] ?? ''}\n` });
    expect(trust.inspect(repo)).toMatchObject({ state: 'changed', changed: [path] });
    trust.trust(repo);
  }
});

test("a repository's settings cannot raise access", async () => {
  const { zsw } = await hostedWorld({ files: { '.zsw/config.json': { access: 'full' } } });
  expect(await zsw(['trust'])).toMatchObject({ code: 1, stderr: expect.stringContaining('invalid_settings') });
  const { subagentId } = (await zsw(['start', '--task', '«say hello»'])).json;
  expect((await zsw(['status', '--id', subagentId])).json.access).toBe('workspace');
});
