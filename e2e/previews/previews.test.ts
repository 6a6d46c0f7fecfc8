import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { processes } from '../support/runs.ts';
import { sharedHost } from '../support/shared-host.ts';
import { pageAt, SITE, serve } from '../support/site.ts';
import { testWorld } from '../support/vitest-world.ts';

const { hostedWorld } = sharedHost();

const says = (text) => `«run echo ${text} > page.txt»`;
const withDev = (dev) => ({ files: { ...SITE, '.zsw/config.json': { dev } } });
const running = (word) => processes().filter(({ command }) => command.endsWith(`server.js ${word}`));

// Elsewhere, sandboxes share the machine's ports.
test.runIf(process.platform === 'linux')(
  'several agents each serve on port 3000, during their turn and after it',
  async () => {
    const { call, start, model } = await hostedWorld({ files: SITE });
    const names = ['ada', 'bob', 'cy'];
    const ids = await Promise.all(
      names.map((name) => start(`${says(name)}${serve('node server.js')}«hold ${name}»`, { worktree: true })),
    );
    await Promise.all(names.map(model.reached));
    const previews = await Promise.all(ids.map((id) => call('previews.open', { id })));
    const pages = () => Promise.all(previews.map(({ url }) => pageAt(url)));
    expect(previews).toMatchObject(Array(3).fill({ port: 3000, command: null }));
    expect(await pages()).toEqual(names);

    for (const name of names) model.release(name);
    await call('runs.wait', { ids });
    expect(await pages()).toEqual(names);
  },
);

test('dev needs trust, passes an upgraded connection, follows the files, and leaves nothing when stopped', async () => {
  const { zsw, run, message, wait, repo } = await hostedWorld(withDev('node server.js followed'));
  const { id } = await run(says('first'), { worktree: true });
  expect((await zsw(['preview', '--id', id])).stderr).toContain('not_trusted: The dev command');
  await zsw(['trust']);
  const { url } = (await zsw(['preview', '--id', id])).json;
  expect([url, await pageAt(url)]).toEqual([expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/$/), 'first']);

  const [, socket] = await once(request(url, { headers: { connection: 'Upgrade', upgrade: 'echo' } }).end(), 'upgrade');
  socket.write('ping');
  expect(String(await once(socket, 'data'))).toBe('ping');
  socket.destroy();

  const before = running('followed');
  expect([(await zsw(['preview', '--id', id])).json.url, running('followed')]).toEqual([url, before]);
  await message(id, says('second'));
  await wait(id);
  expect(await pageAt(url)).toBe('second');

  await message(id, '«run rm page.txt»');
  await wait(id);
  const broken = await fetch(url);
  expect([broken.status, await broken.text()]).toEqual([502, expect.stringContaining('ENOENT')]);
  await message(id, says('third'));
  await wait(id);
  expect(await pageAt(url)).toBe('third');

  expect((await zsw(['preview', '--id', id, '--stop'])).json).toEqual({ stopped: true });
  expect([running('followed'), readdirSync(repo).filter((name) => name.endsWith('.log'))]).toEqual([[], []]);
  await expect(fetch(url)).rejects.toThrow();
  expect((await zsw(['preview', '--id', id, '--stop'])).json).toEqual({ stopped: false });
});

test.each([
  ['GREETING="hi there" npm run dev', /GREETING='hi there' npm run dev$/, 'mine hi there'],
  ['export GREETING=hi; npm run dev -- --api', /node server\.js --api'?$/, 'mine hi'],
  ['export SOURCED_TOKEN=$(echo hid)den; node server.js', /&& node server\.js$/, 'mine'],
])('after the run has ended, `%s` is started again', async (line, command, page) => {
  const { call, run } = await hostedWorld({ files: SITE });
  const { id } = await run(says('mine') + serve(line), { worktree: true });
  expect(await call('previews.inspect', { id })).toEqual({ isAvailable: true, url: null, progress: null });
  const preview = await call('previews.open', { id });
  expect([preview.command, await pageAt(preview.url)]).toEqual([expect.stringMatching(command), page]);
});

test("the project's secrets are not kept with the agent's server", async () => {
  const secret = 'a1b2c3d4e5f6g7h8i9';
  const { call, run } = await hostedWorld({ files: { ...SITE, '.env': `API_KEY=${secret}\n` } });
  const { id } = await run(serve(`GREETING=${secret} node server.js $(cat .env)`), { worktree: true });
  const { command } = await call('previews.open', { id });
  expect(command).toMatch(/&& node server\.js 'API_KEY=\[redacted\]'$/);
});

test("an agent's server that cannot be started again asks for `dev`", async () => {
  const { call, run } = await hostedWorld({ files: SITE });
  const { id } = await run(`${serve('node server.js')}«run rm server.js»`, { worktree: true });
  const failure = { code: 'preview_failed', remedy: expect.stringMatching(/^Set `dev`/) };
  await expect(call('previews.open', { id })).rejects.toMatchObject(failure);
});

test('a page is preferred to an API, another port can be chosen, and deleting the run ends it', async () => {
  const { zsw, run } = await hostedWorld(withDev('node server.js --api'));
  await zsw(['trust']);
  const { id } = await run(says('in place'));
  const preview = (...flags) => zsw(['preview', '--id', id, ...flags]);
  const { json } = await preview();
  expect([json.port, json.ports, await pageAt(json.url)]).toEqual([3000, [2999, 3000], 'in place']);
  expect((await preview('--port', '1234')).stderr).toContain('Choose from 2999, 3000.');
  await preview('--port', '2999');
  expect(await pageAt(json.url)).toBe('api');

  await zsw(['delete', '--id', id]);
  expect(running('--api')).toEqual([]);
  await expect(fetch(json.url)).rejects.toThrow();
});

test('a run with nothing to show, and a server that fails or is stopped as it starts, say so', async () => {
  const { call, run, zsw, home, repo } = await hostedWorld({ files: SITE });
  const { id } = await run('«run rm page.txt»', { worktree: true });
  const open = () => call('previews.open', { id });
  async function useDev(dev) {
    home.write({ [`${repo.slice(home.path.length + 1)}/.zsw/config.json`]: { dev } });
    await zsw(['trust']);
  }
  expect((await call('previews.inspect', { id })).isAvailable).toBe(false);
  await expect(open()).rejects.toMatchObject({ code: 'no_preview' });

  await useDev('npm run dev');
  const message = expect.stringMatching(/`npm run dev` exited with 1\.\nError: ENOENT.*page\.txt/);
  await expect(open()).rejects.toMatchObject({ code: 'preview_failed', message });
  expect((await call('previews.inspect', { id })).url).toBeNull();

  await useDev('echo warming up; sleep 600');
  const opening = open().catch(({ code }) => code);
  await expect.poll(async () => (await call('previews.inspect', { id })).progress?.output).toMatch(/^warming up/m);
  await call('previews.stop', { id });
  expect(await opening).toBe('interrupted');
});

test('it ends with the host', async () => {
  const { zsw } = await testWorld(withDev('node server.js hosted'));
  await zsw(['trust']);
  const { subagentId } = (await zsw(['start', '--worktree', '--task', 'Hello'])).json;
  expect(await pageAt((await zsw(['preview', '--id', subagentId])).json.url)).toBe('original');
  await zsw(['host', 'stop']);
  expect(running('hosted')).toEqual([]);
});

test("an idle conversation's server is reached, and started again with its first turn's variables once it is closed", async () => {
  const { call, run, message, wait } = await hostedWorld({ files: SITE });
  const { id } = await run(serve('GREETING=hi node server.js'), { worktree: true, conversation: true });
  await message(id, says('edited'));
  await wait(id);
  const { url, command } = await call('previews.open', { id });
  expect([command, await pageAt(url)]).toEqual([null, 'original hi']);
  await call('runs.close', { id });
  expect(await pageAt(url)).toBe('edited hi');
});
