import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { appLaunch } from '@zsw/desktop/launch';
import { appEnvironment } from '@zsw/e2e/support/app.ts';
import { type Case, type Contender, figure, now } from '../support/case.ts';
import { fillHistory } from '../support/long-history.ts';
import { warmHost } from '../support/warm-host.ts';
import { createProbe } from '../window/page-probe.ts';

/** One window of zsw's size, showing one word. */
const EMPTY_APP = `import { app, BrowserWindow } from 'electron';
app.whenReady().then(() => new BrowserWindow({ width: 1360, height: 860 }).loadURL('data:text/html,<p>Empty'));`;

/** Loaded into the main process in place of a debugger, which would slow both starts. It prints when, and what. */
const reporter = (selector: string): string => {
  const inPage = `(${createProbe})().appearance(${JSON.stringify(selector)}).then((at) => [at, document.body.innerText])`;
  return `require('electron').app.once('web-contents-created', (_, page) => page.once('dom-ready', async () => {
    console.log(JSON.stringify(await page.mainFrame.executeJavaScript(${JSON.stringify(inPage)})));
  }));`;
};

export const launch: Case = async ({ rounds, scaled, compare, target }) => {
  await using host = await warmHost();
  const { home } = host;
  const count = scaled(100_000);
  await fillHistory(host, count);
  home.write({ 'empty-app.mjs': EMPTY_APP });

  const { file, args } = appLaunch();
  const opening =
    (app: string, selector: string, expected: string): Contender =>
    async () => {
      home.write({ 'reporter.cjs': reporter(selector) });
      const options = [...args.slice(0, -1), '--require', join(home.path, 'reporter.cjs')];
      const startedAt = now();
      const child = spawn(file, [...options, app], { cwd: host.repo, env: appEnvironment(host), stdio: 'pipe' });
      const exited = once(child, 'close');
      const errors = text(child.stderr);
      const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
      child.kill('SIGTERM');
      await exited;
      if (typeof line !== 'string') assert.fail(`Electron ended before it showed anything:\n${await errors}`);
      const [shownAt, shown] = JSON.parse(line);
      assert(shown.includes(expected), shown);
      return shownAt - startedAt;
    };
  const contenders = {
    'an empty Electron window': opening(join(home.path, 'empty-app.mjs'), 'p', 'Empty'),
    zsw: opening(args.at(-1) as string, 'main section', (count + 1).toLocaleString('en')),
  };

  // Chromium caches a script's compiled code only once it has run it twice.
  for (const open of Object.values(contenders)) for (let time = 0; time < 3; time++) await open();
  const title = `From launch to the overview, with ${count.toLocaleString('en')} runs stored`;
  const times = await compare(title, contenders, { rounds: rounds * 2 });
  const ratio = times.zsw / times['an empty Electron window'];
  target(`zsw takes ${figure(ratio)}× as long as an empty window; the target is 1.5×`, ratio <= 1.5);
};
