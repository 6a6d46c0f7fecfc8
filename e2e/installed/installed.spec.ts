import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { openBrowser } from '../support/browser.ts';
import { onOverview } from '../support/screens.ts';
import { installs, oldNode, useInstall, WITH_ELECTRON } from './installs.ts';

const WRITE_IN_AND_OUT = '«run echo in > inside.txt; echo out > ~/.zlogin; echo "[$ELECTRON_RUN_AS_NODE]"»';

/** An agent in a worktree, whose command the sandbox lets write there and nowhere else. */
async function runSandboxedAgent(world, zsw, env) {
  const { code, stderr, json } = await zsw(
    ['start', '--slug', 'writer', '--worktree', '--wait', '--task', WRITE_IN_AND_OUT],
    env,
  );
  expect(code, stderr).toBe(0);
  const [{ subagentId, result, patchFile }] = json.results;
  expect(result).toMatch(/\.zlogin: Read-only file system\s+\[\]/);
  expect(existsSync(join(world.home.path, '.zlogin'))).toBe(false);
  expect(readFileSync(patchFile, 'utf8')).toContain('inside.txt');
  return subagentId;
}

for (const install of installs) {
  test.describe(install.way, () => {
    test('runs agents, and applies a patch', async ({ world }) => {
      const { zsw } = useInstall(world, install);
      const id = await runSandboxedAgent(world, zsw);
      expect((await zsw(['apply', '--id', id])).json.applied).toEqual([id]);
      expect(readFileSync(join(world.repo, 'inside.txt'), 'utf8')).toBe('in\n');

      const resultOf = async (task, ...flags) =>
        (await zsw(['start', '--wait', '--task', task, ...flags])).json.results[0].result;
      expect(await resultOf('«run command -v node || echo none»')).toMatch(install.node ? /bin\/node/ : /none/);
      expect(await resultOf('«call find {"pattern":"*.txt"}»', '--allow-tools', 'find')).toContain('inside.txt');
      expect(await resultOf('«say on a pty»', '--runner', 'spawn')).toBe('on a pty');
    });

    test('runs a built-in workflow and an example package, and installs the skill', async ({ world }) => {
      const { zsw } = useInstall(world, install);
      const { code, stderr, json } = await zsw(['run', 'chain', '--task', '«say done»']);
      expect(code, stderr).toBe(0);
      expect(json).toMatchObject({ status: 'closed', agents: { total: 3, failed: 0 } });

      const example = await zsw(['run', join(install.examples, 'blog-post'), '--topic', 'zsw', '--dry-run']);
      expect(example.code, example.stderr).toBe(0);

      await zsw(['skill', 'install']);
      expect(readFileSync(join(world.home.path, '.agents/skills/zsw/SKILL.md'), 'utf8')).toContain('zsw start');
    });

    test('opens the dashboard, which hosts an agent', async ({ world }) => {
      const { zsw, openApp } = useInstall(world, install);
      const { page, stop } = await openApp();
      try {
        await expect.poll(async () => (await zsw(['host', 'status'])).json.kind).toBe('desktop');
        const id = await runSandboxedAgent(world, zsw);
        await expect(onOverview(page, 'Needs you', 'writer')).toBeVisible();
        await zsw(['open', '--id', id], install.node && WITH_ELECTRON);
        await expect(page.getByRole('heading', { level: 1, name: 'writer' })).toBeVisible();
      } finally {
        await stop();
      }
    });

    test('serves the dashboard to a browser', async ({ world }) => {
      const { zsw, serveWeb } = useInstall(world, install);
      await runSandboxedAgent(world, zsw);
      const { found: url, stop } = await serveWeb();
      try {
        await using browser = await openBrowser(world);
        const page = await browser.newPage();
        await page.goto(url);
        await expect(onOverview(page, 'Needs you', 'writer')).toBeVisible();
      } finally {
        await stop();
      }
    });

    if (!install.node) return;

    test('on an old Node, uses its Electron or says what to install', async ({ world }) => {
      test.skip(!oldNode, 'There is no Node 20 to 23 on PATH.');
      const { zsw } = useInstall(world, { ...install, node: oldNode });
      expect(await zsw(['list'])).toMatchObject({ code: 1, stderr: expect.stringContaining('Install Node 24') });
      await runSandboxedAgent(world, zsw, WITH_ELECTRON);
    });
  });
}
