import { once } from 'node:events';
import { test as base, _electron as electron, expect } from '@playwright/test';
import { appLaunch } from '@zsw/desktop/launch';
import { hasVirtualDisplays, moveToOwnDisplay } from './display.ts';
import { createWorld } from './world.ts';

/** The world's environment, and the real display. */
export function appEnvironment(world, env = {}) {
  const display = Object.entries(process.env).filter(([name]) => /^(DISPLAY|XAUTHORITY)$/.test(name));
  return { ...Object.fromEntries(display), ...world.home.env, SHELL: '/bin/sh', ...env };
}

export async function openApp(world, { env = {}, cwd = world.repo, runId = '' } = {}) {
  const { file, args } = appLaunch(runId);
  const app = await electron.launch({
    executablePath: file,
    args,
    cwd,
    env: appEnvironment(world, env),
    // Left to itself, Playwright turns the sandbox off and forces the light theme.
    chromiumSandbox: true,
    colorScheme: null,
  });
  const child = app.process();
  const exited = once(child, 'exit');
  const pageErrors = [];
  app.context().on('weberror', (error) => pageErrors.push(error.error()));
  const page = await app.firstWindow();
  // On a busy machine a page has content before it has a size, and a screenshot of it fails.
  await page.waitForFunction(() => innerWidth > 0);
  return {
    electron: app,
    page,
    pid: child.pid,
    exited,
    pageErrors,

    /** Quits without the question about live runs, which become `lost`. */
    async quit() {
      child.kill('SIGTERM');
      await exited;
    },
  };
}

/**
 * Playwright's `test`, with:
 *
 * - `world`: see world.ts. Shape it with `test.use({ worldOptions })`.
 * - `launch({ env, cwd, runId })`: opens the app in that world, and gives `{ page, electron, pid, quit, exited }`.
 * - `app` and `page`: the app, opened before the test begins, and its window.
 *
 * An uncaught error in a page fails the test. A failed test leaves a screenshot in test-results.
 */
export const test = base.extend({
  worldOptions: [{}, { option: true }],

  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use, { parallelIndex }) => {
      const leave = hasVirtualDisplays() ? await moveToOwnDisplay(parallelIndex) : undefined;
      await use();
      await leave?.();
    },
    { scope: 'worker', auto: true },
  ],

  async world({ worldOptions }, use) {
    const world = await createWorld(worldOptions);
    await use(world);
    await world.dispose();
  },

  async launch({ world }, use, testInfo) {
    const apps = [];
    await use(async (options) => {
      apps.push(await openApp(world, options));
      return apps.at(-1);
    });
    if (testInfo.status !== testInfo.expectedStatus) {
      const path = testInfo.outputPath('failure.png');
      await apps
        .at(-1)
        ?.page.screenshot({ path, timeout: 5000 })
        .catch(() => {});
    }
    for (const app of apps) await app.quit();
    expect(apps.flatMap(({ pageErrors }) => pageErrors)).toEqual([]);
  },

  app: async ({ launch }, use) => use(await launch()),
  page: ({ app }, use) => use(app.page),
});

export { expect };
