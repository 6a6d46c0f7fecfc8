import { expect, test } from '../support/app.ts';
import { intercept, invoke, windowCount } from '../support/shell.ts';

test('the page has no Node, and can neither run foreign code nor reach the network', async ({ page, world }) => {
  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
  const violations = await page.evaluateHandle((url) => {
    const seen = [];
    document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => seen.push(effectiveDirective));
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    new Image().src = url;
    fetch(url).catch(() => {});
    return seen;
  }, world.model.url);
  await expect
    .poll(async () => (await violations.jsonValue()).toSorted())
    .toEqual(['connect-src', 'img-src', 'script-src-elem']);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});

test('web links open in the browser, and nothing else leaves the page', async ({ app, page, world }) => {
  const opened = await intercept(app.electron, 'shell', 'openExternal');
  const link = `${world.model.url}/docs`;
  await page.evaluate(
    (urls) => {
      window.survived = true;
      location.href = urls.at(-1);
      for (const url of urls) window.open(url);
    },
    [`file://${world.repo}`, 'other-app:run', link],
  );
  await expect.poll(opened).toEqual([link]);
  expect(await page.evaluate(() => [window.survived, location.origin])).toEqual([true, 'zsw://app']);
  expect(await windowCount(app.electron)).toBe(1);
});

test('the page may copy text, and is refused other permissions', async ({ app, page }) => {
  await page.evaluate(() => navigator.clipboard.writeText('copied'));
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('copied');
  expect(await page.evaluate(() => navigator.clipboard.readText().catch(({ name }) => name))).toBe('NotAllowedError');
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
});

test('only the built interface is served', async ({ app, world }) => {
  const statuses = await app.electron.evaluate(({ net }) => {
    const paths = ['index.html', '..%2Fpackage.json', 'missing.js'];
    return Promise.all(
      paths.map((path) =>
        net.fetch(`zsw://app/${path}`).then(
          ({ status }) => status,
          ({ message }) => message,
        ),
      ),
    );
  });
  expect(statuses).toEqual([200, 'net::ERR_FILE_NOT_FOUND', 'net::ERR_FILE_NOT_FOUND']);
  const fetched = app.electron.evaluate(({ net }, url) => net.fetch(url), world.model.url);
  await expect(fetched).rejects.toThrow('ERR_BLOCKED_BY_CLIENT');
});

test('the page cannot choose the environment of its runs', async ({ page }) => {
  const { failure } = await invoke(page, 'host.hello', { version: '2.0.0', env: {} });
  expect(failure.code).toBe('access_denied');
});

test('a document from elsewhere gets no answer, even in the same window', async ({ app, page }) => {
  await page.getByRole('heading').first().waitFor();
  await page.goto('data:text/html,Elsewhere');
  await expect(invoke(page, 'host.status')).rejects.toThrow("Only the app's own page");
  app.pageErrors.length = 0;
});
