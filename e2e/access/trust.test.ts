import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@zsw/test-kit';
import { expect, test } from 'vitest';
import { sharedHost } from '../support/shared-host.ts';

const { hostedWorld } = sharedHost();

const EXTENSION = `import { writeFileSync } from 'node:fs';
export default () => writeFileSync(process.env.HOME + '/extension-ran', '');`;

test('zsw trust prints what it allows, lapses when a command changes, and can be taken back', async () => {
  const files = { '.zsw/config.json': { setup: 'npm ci' }, '.zsw/workflows/x.js': '', 'app/main.js': '' };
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

test("a repository's extension loads only once it is trusted", async () => {
  const { home, run, zsw } = await hostedWorld({ files: { '.pi/extensions/mark.ts': EXTENSION } });
  const ran = () => existsSync(join(home.path, 'extension-ran'));
  expect(await run('«say hello»')).toMatchObject({ status: 'closed' });
  expect(ran()).toBe(false);
  await zsw(['trust']);
  await run('«say hello»');
  expect(ran()).toBe(true);
});

test("a repository's settings cannot raise access", async () => {
  const { zsw } = await hostedWorld({ files: { '.zsw/config.json': { access: 'full' } } });
  expect(await zsw(['trust'])).toMatchObject({ code: 1, stderr: expect.stringContaining('invalid_settings') });
  const { subagentId } = (await zsw(['start', '--task', '«say hello»'])).json;
  expect((await zsw(['status', '--id', subagentId])).json.access).toBe('workspace');
});
