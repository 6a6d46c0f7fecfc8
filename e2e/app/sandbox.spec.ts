import { expect, test } from '../support/app.ts';

test('commands are sandboxed when the app is the host', async ({ app, world }) => {
  expect((await world.zsw(['host', 'status'])).json).toMatchObject({ kind: 'desktop', pid: app.pid });
  const task = '«run touch inside .git/config; ls -l /proc/self/fd/»';
  const [{ result }] = (await world.zsw(['start', '--task', task, '--wait'])).json.results;
  expect(result).toContain("'.git/config': Read-only file system");
  // Chromium's own descriptors, which it opens for any child to inherit.
  if (process.platform === 'linux') expect(result).toContain(' 0 -> ');
  expect(result).not.toMatch(/\.pak|eventfd|(?<! [12] -> \S+) \(deleted\)/);
  expect(world.home.git(world.repo, 'status', '--short')).toBe('?? inside\n');
});
