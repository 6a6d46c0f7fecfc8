import { expect, test } from '../support/app.ts';

test("commands are sandboxed when the host is the app's main process", async ({ app, world }) => {
  expect((await world.zsw(['host', 'status'])).json).toMatchObject({ kind: 'desktop', pid: app.pid });
  const task = '«run touch inside ../outside»';
  const [{ result }] = (await world.zsw(['start', '--task', task, '--wait'])).json.results;
  expect(result).toContain("'../outside': Read-only file system");
  expect(world.home.git(world.repo, 'status', '--short')).toBe('?? inside\n');
});
