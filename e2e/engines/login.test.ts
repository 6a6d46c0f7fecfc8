import { expect, test } from 'vitest';
import { inTerminal } from '../cli/terminal.ts';
import { testWorld } from '../support/vitest-world.ts';

test("the remedy for a refused key is a command that saves a new one for the host's next run", async () => {
  const world = await testWorld();
  const { stderr } = await world.zsw(['start', '--task', '«fail 401»', '--wait']);
  expect(stderr).toContain('401: Scripted failure 401');
  const [, ...args] = /`(zsw .*?)`/.exec(stderr.slice(stderr.indexOf('remedy:')))[1].split(' ');
  expect(args).toEqual(['login', 'mock']);
  expect(await world.zsw(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('needs a terminal') });

  const login = inTerminal(world, args);
  await expect.poll(login.screen).toMatch(/key/i);
  login.type('a-new-dummy-key\r');
  expect((await login).code).toBe(0);

  await world.zsw(['start', '--task', 'hello', '--wait']);
  expect(world.model.requests.at(-1).headers.authorization).toBe('Bearer a-new-dummy-key');
});
