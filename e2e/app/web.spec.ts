import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from '@playwright/test';
import { openBrowser } from '../support/browser.ts';
import { pageAt, SITE } from '../support/site.ts';
import { createWorld } from '../support/world.ts';

const UPGRADE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
};

test.describe.configure({ mode: 'serial' });
test.skip(process.platform !== 'linux', 'It looks for Chromium on PATH.');

let world;
let web;
let browser;
let context;
let page;
let tunnel;
let firstUrl;
let port;

const listening = async (server) => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
};

/** What `ssh -L` does, from a port of its own. */
async function openTunnel() {
  const sockets = new Set();
  const server = createTcpServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  const origin = `http://localhost:${await listening(server)}`;
  return { server, origin, cut: () => [...sockets].map((socket) => socket.destroy()) };
}

/** Asks as any local program could. 101 is an accepted WebSocket. */
function ask(method, path, headers) {
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, method, path, headers, agent: false })
      .on('response', async (response) => resolve([response.statusCode, await text(response)]))
      .on('upgrade', (_response, socket) => resolve([101, socket.destroy() && '']))
      .on('error', reject)
      .end();
  });
}

const sessionKey = () => page.evaluate(() => localStorage.getItem('zsw.session'));

test.beforeAll(async () => {
  world = await createWorld();
  web = world.zsw(['web', '--port', '0']);
  browser = await openBrowser(world);
  await expect.poll(() => web.output.stdout + web.output.stderr).toContain('}');
  ({ url: firstUrl, port } = web.output.json);
  tunnel = await openTunnel();
  context = await browser.newContext({ viewport: { width: 1280, height: 760 }, colorScheme: 'light' });
  page = await context.newPage();
});

test.afterAll(async () => {
  await browser?.close();
  tunnel?.cut();
  tunnel?.server.close();
  web.child.kill();
  await web;
  await world.dispose();
});

test('through a tunnel from another port, a browser starts a run and sees it live', async () => {
  const problems = [];
  page.on('pageerror', (error) => problems.push(error));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  await page.goto(tunnel.origin + new URL(firstUrl).hash);
  await expect(page.getByText('Connected', { exact: true })).toBeVisible();
  expect(page.url()).toBe(`${tunnel.origin}/`);

  await page.getByRole('button', { name: 'New run' }).first().click();
  await expect(page.getByLabel('Directory')).toHaveValue(world.repo);
  await page.getByRole('textbox', { name: 'Task' }).fill('«say Secret plan.»«hold held»«say Finished.»');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByText('Secret plan.', { exact: true })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Open in…' })).toBeHidden();
  await page.screenshot({ path: test.info().outputPath('run.png') });
  expect(problems).toEqual([]);
});

test('the page reconnects when the tunnel drops, and keeps its session and theme over a reload', async () => {
  tunnel.cut();
  world.model.release('held');
  await expect(page.getByText('Secret plan.Finished.')).toBeVisible();

  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByLabel('Theme').selectOption('dark');
  await page.reload();
  await expect(page.getByText('Connected', { exact: true })).toBeVisible();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(15, 17, 21)');
});

test("a preview's address is shown with the line that forwards it, and is not opened", async () => {
  const repo = world.home.createRepo({ ...SITE, '.zsw/config.json': { dev: 'PORT=0 node server.js' } }, 'site');
  await world.zsw(['trust'], { cwd: repo });
  await world.zsw(['start', '--wait', '--slug', 'site', '--task', 'Hello'], { cwd: repo });
  await page.getByRole('navigation', { name: 'Runs' }).getByRole('button', { name: 'site' }).click();
  await page.getByRole('button', { name: 'Preview' }).click();
  const url = await page.getByRole('dialog').getByRole('link').getAttribute('href');
  await expect(page.getByRole('dialog')).toContainText(`ssh -N -L ${new URL(url).port}:127.0.0.1:`);
  expect([await pageAt(url), context.pages().length]).toEqual(['original', 1]);
  await page.screenshot({ path: test.info().outputPath('preview.png') });
  await page.getByRole('dialog').getByRole('button', { name: 'Stop the preview' }).click();
});

test('a screen whose code did not arrive says so, and a reload mends it', async () => {
  await page.route('**/assets/usage-*.js', (route) => route.abort());
  await page.reload();
  await page.getByRole('button', { name: 'Usage' }).click();
  await expect(page.getByText('This part of the page did not load')).toBeVisible();
  await page.unrouteAll();
  await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Reload' }).click()]);
  await page.getByRole('button', { name: 'Usage' }).click();
  await expect(page.getByRole('heading', { level: 1, name: 'Usage' })).toBeVisible();
});

test('a project is chosen by typing its path, and Settings installs the skill', async () => {
  page.once('dialog', (dialog) => dialog.accept(world.home.createRepo({}, 'second')));
  await page.getByTitle(world.repo).first().click();
  await page.getByRole('menuitem', { name: 'Open a folder…' }).click();
  await expect(page.getByRole('button', { name: /^second/ })).toBeVisible();

  world.home.write({ '.claude/skills/zsw/SKILL.md': 'Mine.' });
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Install the skill' }).click();
  await page.getByRole('button', { name: 'Replace mine' }).click();
  await page.getByText(/SKILL\.md\.\d+\.bak/).scrollIntoViewIfNeeded();
  await page.screenshot({ path: test.info().outputPath('skill.png') });
  await page.getByRole('button', { name: 'Overview' }).click();
});

test('when the host is killed, the page says so and goes on with another', async () => {
  await world.zsw(['start', '--slug', 'cut-short', '--task', '«hold again»']);
  await expect(page.getByText('cut-short').first()).toBeVisible();
  process.kill((await world.zsw(['host', 'status'])).json.pid, 'SIGKILL');
  await expect(page.getByText('another has taken over').first()).toBeVisible();
  await expect(page.getByRole('region', { name: 'Needs you' })).toContainText('cut-short');
  await expect(page).toHaveTitle('(1) zsw');
  await page.screenshot({ path: test.info().outputPath('host-killed.png') });
});

test('no token or a used one gets nothing, and the next address works', async () => {
  const stranger = await browser.newPage();
  for (const url of [firstUrl, new URL(firstUrl).origin]) {
    await stranger.goto(url);
    await expect(stranger.getByText('This browser is not signed in.').first()).toBeVisible();
    await expect(stranger.locator('body')).not.toContainText(/cut-short|Secret/);
  }
  await stranger.screenshot({ path: test.info().outputPath('locked.png') });
  await stranger.goto(web.output.stderr.match(/http\S+/)[0]);
  await expect(stranger.getByText('cut-short').first()).toBeVisible();
  expect(stranger.url()).not.toContain('token');
  await stranger.close();
});

test('a page on another port is sent no secret, and gets nothing even if it has the key', async () => {
  const received = [];
  const other = createServer(({ url, headers }, response) => {
    received.push({ url, ...headers });
    response.setHeader('Content-Type', 'text/html').end('Another program');
  });
  const otherOrigin = `http://localhost:${await listening(other)}`;
  const key = await sessionKey();
  const [visitor] = await Promise.all([
    context.waitForEvent('page'),
    page.evaluate((url) => void window.open(url), otherOrigin),
  ]);
  await visitor.getByText('Another program').waitFor();
  expect(received[0]).not.toHaveProperty('referer');
  expect(received[0]).not.toHaveProperty('cookie');

  const got = await visitor.evaluate(
    async ([origin, key]) => {
      const socket = new WebSocket(`${origin.replace('http', 'ws')}/socket`, key);
      const settled = (target) => new Promise((onopen) => Object.assign(target, { onopen, onerror: onopen }));
      const asked = (path, init?) =>
        fetch(origin + path, init).then(
          ({ status }) => status,
          ({ name }) => name,
        );
      return {
        socket: (await settled(socket)).type,
        session: await asked('/session', { method: 'POST', headers: { Authorization: `Bearer ${key}` } }),
        page: await asked('/', { mode: 'no-cors' }),
        opener: window.opener,
        stored: localStorage.length,
      };
    },
    [tunnel.origin, key],
  );
  other.close().closeAllConnections();
  expect(got).toEqual({ socket: 'error', session: 'TypeError', page: 'TypeError', opener: null, stored: 0 });
});

test('a request needs the right Host, Origin and key together', async () => {
  const key = await sessionKey();
  const from = (host) => ({ host, origin: `http://${host}` });
  const own = from(`127.0.0.1:${port}`);
  const socket = (headers, key?) =>
    ask('GET', '/socket', { ...UPGRADE, ...headers, ...(key && { 'sec-websocket-protocol': key }) });
  const session = (headers, key) => ask('POST', '/session', { ...headers, authorization: `Bearer ${key}` });

  expect(await socket(own, key)).toEqual([101, '']);
  expect(await session(own, key)).toEqual([200, key]);
  const strangers = [
    from('rebound.test'),
    from('localhost.test'),
    { ...own, origin: tunnel.origin },
    { ...own, origin: 'null' },
  ];
  for (const headers of [...strangers, { host: own.host }]) {
    expect(await socket(headers, key)).toEqual([403, '']);
    expect(await session(headers, key)).toEqual([403, '']);
  }
  for (const wrong of [undefined, 'é'.repeat(key.length), 'A'.repeat(key.length)]) {
    expect(await socket(own, wrong)).toEqual([403, '']);
    expect(await session(own, wrong)).toEqual([401, '']);
  }
  expect(await ask('GET', '/', { host: 'rebound.test' })).toEqual([403, '']);
  expect(await ask('GET', '/../package.json', own)).toEqual([404, '']);
  expect(execFileSync('ss', ['-Hltn', `sport = :${port}`], { encoding: 'utf8' })).toMatch(
    /^LISTEN.* 127\.0\.0\.1:\d+ .*\n$/,
  );
});

test('the page can neither run foreign code nor reach another port', async () => {
  const violations = await page.evaluateHandle((url) => {
    const seen = [];
    document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => seen.push(effectiveDirective));
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    fetch(url).catch(() => {});
    return seen;
  }, world.model.url);
  await expect.poll(() => violations.jsonValue()).toEqual(['script-src-elem', 'connect-src']);
});

test('a port that is taken, and a call from an agent, are refused', async () => {
  const taken = await world.zsw(['web', '--port', String(port)]);
  expect(taken).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('EADDRINUSE') });
  const nested = await world.zsw(['web', '--port', '0'], { env: { ZSW_NESTED: '1' } });
  expect(nested).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('nested_call') });
});
