import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testWorld } from '../support/vitest-world.ts';
import { inTerminal } from './terminal.ts';

const byName = ({ checks }) => Object.fromEntries(checks.map(({ name, ...check }) => [name, check]));

/** A world whose PATH has none of this machine's programs. */
async function bareWorld(options?) {
  const world = await testWorld(options);
  const env = { PATH: join(world.home.path, 'bin') };
  return { ...world, env, doctor: () => world.zsw(['doctor'], { env }) };
}

test('what is missing is named with its remedy, and does not fail while one engine works', async () => {
  const world = await bareWorld();
  const { home, env, doctor, zsw } = world;
  const healthy = byName((await zsw(['doctor'])).json);
  for (const name of ['settings', 'git', 'sandbox', 'pi', 'default engine']) expect(healthy[name].state).toBe('ok');

  const settings = { defaultEngine: 'claude', engines: { cluade: { path: '/opt/claude' }, Codex: { concurrency: 2 } } };
  home.write({ '.zsw/config.json': settings, 'bin/git': '#!/bin/sh\necho git version 2.9.5\n' });
  chmodSync(join(env.PATH, 'git'), 0o755);
  const { code, json } = await doctor();
  expect([code, json.ok]).toEqual([0, true]);
  expect(byName(json)).toMatchObject({
    settings: { state: 'warning', message: expect.stringMatching(/no engine: engines\.cluade\.$/) },
    git: { state: 'warning', remedy: expect.stringContaining('2.38') },
    claude: { state: 'warning', remedy: expect.stringContaining('engines.claude.path') },
    'default engine': { state: 'warning', message: expect.stringContaining('pi stands in') },
    ...(process.platform === 'linux' && {
      sandbox: { state: 'warning', remedy: expect.stringContaining('bubblewrap') },
    }),
  });

  const { screen } = await inTerminal(world, ['engines'], { env: { PATH: `${env.PATH}:/bin` } });
  expect(screen).toMatch(/^pi +ready +\d.* bundled$/m);
  expect(screen).toMatch(/^claude \(default\) +unavailable$/m);
  expect(screen).toContain('claude: claude was not found on PATH.');
});

test('it fails when no agent could work', async () => {
  const { home, doctor, zsw } = await bareWorld({ withModel: false });
  const failures = async (run) => {
    const { code, json } = await run;
    expect([code, json.ok]).toEqual([1, false]);
    return json.checks.filter(({ state }) => state === 'failed');
  };
  expect(await failures(doctor())).toMatchObject([
    { name: 'default engine', remedy: expect.stringContaining('zsw login') },
  ]);

  home.write({ '.zsw/config.json': { maxConcurent: 2 }, 'a-file': '' });
  expect(await failures(doctor())).toMatchObject([
    { name: 'settings', message: expect.stringContaining('maxConcurent') },
  ]);
  const env = { ZSW_ROOT: join(home.path, 'a-file') };
  expect(await failures(zsw(['doctor'], { env }))).toMatchObject([{ name: 'data folder' }]);
});
