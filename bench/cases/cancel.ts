import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Access } from '@zsw/core/contract';
import { sleeper } from '@zsw/e2e/support/runs.ts';
import { type Case, figure, timed } from '../support/case.ts';
import { warmHost } from '../support/warm-host.ts';

export const cancel: Case = async ({ compare, target }) => {
  await using host = await warmHost();

  /** The tree is a shell with a child, a grandchild, and a child in a process group of its own. */
  async function cancelTree(preamble: string, access?: Access): Promise<number> {
    const { command, count } = sleeper();
    const tree = `${preamble} ${command} & (${command} & wait) & set -m; ${command} & wait`;
    const id = await host.start(`«run ${tree}»`, access);
    while (count() < 3) {
      assert.equal((await host.client.call('runs.get', { id })).endedAt, null, 'The tree did not start.');
      await sleep(50);
    }
    const { ms, value } = await timed(() => host.client.call('runs.cancel', { id }));
    assert.equal(value.run.status, 'cancelled');
    assert.equal(count(), 0);
    return ms;
  }

  /** Linux's sandbox takes its processes with it, so only full access shows the wait for a stubborn one. */
  async function slowest(title: string, preamble: string): Promise<number> {
    const contenders = { sandboxed: () => cancelTree(preamble), 'full access': () => cancelTree(preamble, 'full') };
    return Math.max(...Object.values(await compare(title, contenders)));
  }

  const cooperative = await slowest('Cancelling a cooperative tree of processes', '');
  const stubborn = await slowest('Cancelling one that ignores SIGTERM', `trap '' TERM;`);
  target(`a cooperative tree is gone in ${figure(cooperative)} ms; the target is under 500`, cooperative < 500);
  target(`a stubborn tree is gone in ${figure(stubborn)} ms; the target is 5,000`, stubborn <= 5000);
};
