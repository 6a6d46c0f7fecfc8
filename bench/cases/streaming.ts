import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from '@playwright/test';
import { evaluateInHost } from '@zsw/e2e/support/host-thread.ts';
import { type Case, figure, now, percentile } from '../support/case.ts';
import { TOKENS_A_SECOND, TokenStreams } from '../support/token-stream.ts';
import { warmHost } from '../support/warm-host.ts';
import { type AppWindow, openWindow } from '../window/open-window.ts';

const TYPED = 'please run the tests again and tell me which of them still fail after this';
const KEY_EVERY_MS = 100;
const LOOP_TIMER_MS = 5;
/** Chromium reports no input that is answered sooner. */
const QUICK_INPUT_MS = 16;
const MESSAGE_BOX = 'Message this agent';

/** Gives a function that stops, and says how late a timer on the host's thread was at the 99th percentile. */
async function watchHostLoop({ electron }: AppWindow): Promise<() => Promise<number>> {
  const monitor = `process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: ${LOOP_TIMER_MS} })`;
  await evaluateInHost(electron, `var delays = ${monitor}; delays.enable()`);
  return async () => (await evaluateInHost(electron, 'delays.disable(); delays.percentile(99)')) / 1e6 - LOOP_TIMER_MS;
}

/** Types a message, at a quick typist's pace. */
async function typeInto(window: AppWindow, box: Locator, streams: TokenStreams) {
  await box.fill('');
  const [input, tasks, hostLoop] = await Promise.all([
    window.watch('watchInput'),
    window.watch('watchTasks'),
    watchHostLoop(window),
  ]);
  const from = now();
  for (const key of TYPED) await Promise.all([window.press(key), sleep(KEY_EVERY_MS)]);
  const rate = streams.lowestRate(from, now());
  const [slow, longestTask, loopDelay] = await Promise.all([input(), tasks(), hostLoop()]);
  assert.equal(await box.inputValue(), TYPED);
  const latencies = Array.from(TYPED, (_, index) => slow[index] ?? QUICK_INPUT_MS);
  return {
    'key to pixel, p95': percentile(latencies, 95),
    'longest task in the page': longestTask,
    'host loop delay, p99': loopDelay,
    'tokens a second, lowest': rate,
  };
}

/** Gives a function that stops, and says how long each token that was sent meanwhile took to reach the screen. */
async function watchTokens({ probe }: AppWindow, answer: Locator, sentAt: number[]): Promise<() => Promise<number[]>> {
  const element = await answer.elementHandle();
  const stop = await probe.evaluateHandle((probe, element) => probe.watchLastNumber(element as Element), element);
  const first = sentAt.length;
  return async () => {
    const sent = sentAt.slice(first);
    await answer.getByText(`w${first + sent.length}`).waitFor();
    const sightings = await stop.evaluate((stop) => stop());
    return sent.map((time, index) => (sightings.find(([last]) => last >= first + index)?.[1] ?? Infinity) - time);
  };
}

export const streaming: Case = async ({ scaled, record, target }) => {
  const agents = scaled(100);
  const streams = new TokenStreams();
  await using host = await warmHost({ script: streams.script, settings: { maxConcurrent: agents } });
  await host.stop();
  await using window = await openWindow(host);
  const { page, client } = window;
  const main = page.getByRole('main');
  let round = 0;

  async function underLoad<Result>(work: (slug: string, sentAt: number[]) => Promise<Result>): Promise<Result> {
    const tasks = streams.prepare(agents);
    const slugOf = (index: number): string => `round-${round}-agent-${index}`;
    const ids: string[] = [];
    round++;
    for (const [index, task] of tasks.entries()) {
      ids.push((await client.call('agents.start', { task, slug: slugOf(index), cwd: host.repo })).id);
    }
    while (streams.sentAt.size < agents) await sleep(100);
    await page
      .getByRole('navigation', { name: 'Screens' })
      .getByRole('button', { name: /^Overview/ })
      .click();
    const result = await work(slugOf(0), streams.sentAt.get(tasks[0] as string) ?? []);
    streams.finish();
    const runs = await client.call('runs.wait', { ids });
    assert.deepEqual(
      runs.map(({ output }) => output?.trim()),
      tasks.map((task) => streams.wholeAnswer(task).trim()),
    );
    return result;
  }

  const load = `${agents} agents streaming ${TOKENS_A_SECOND} tokens a second each`;
  const overview = await record(`Typing in a card on the overview, with ${load}`, () =>
    underLoad(async (slug) => {
      const card = main.getByRole('listitem', { name: slug, exact: true });
      await card.getByRole('button', { name: 'Message', exact: true }).click();
      return typeInto(window, card.getByLabel(MESSAGE_BOX), streams);
    }),
  );
  const transcript = await record("Typing under one of those agents' transcript", () =>
    underLoad(async (slug, sentAt) => {
      await main.getByRole('button', { name: slug, exact: true }).click();
      const answer = main.getByRole('list', { name: 'Transcript' }).getByRole('listitem').nth(1);
      const tokens = await watchTokens(window, answer, sentAt);
      const typing = await typeInto(window, main.getByLabel(MESSAGE_BOX), streams);
      return { ...typing, 'token to pixel, p95': percentile(await tokens(), 95) };
    }),
  );

  const both = (name: keyof typeof overview): number[] => [overview[name], transcript[name]];
  const rate = Math.min(...both('tokens a second, lowest'));
  const input = Math.max(...both('key to pixel, p95'));
  const task = Math.max(...both('longest task in the page'));
  const delay = Math.max(...both('host loop delay, p99'));
  const token = transcript['token to pixel, p95'];
  target(`each agent got at least ${figure(rate)} tokens a second; the load needs 49`, rate >= TOKENS_A_SECOND - 1);
  target(`input is answered in ${figure(input)} ms at p95; the target is 50`, input <= 50);
  target(`no task in the page is over ${figure(task)} ms; the target is 100`, task <= 100);
  target(`the host's event loop is ${figure(delay)} ms late at p99; the target is under 20`, delay < 20);
  target(`a token is on the screen in ${figure(token)} ms at p95; the target is under 100`, token < 100);
};
