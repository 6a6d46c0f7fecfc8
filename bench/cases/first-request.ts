import assert from 'node:assert/strict';
import { type Case, figure } from '../support/case.ts';
import { warmHost } from '../support/warm-host.ts';

export const firstRequest: Case = async ({ rounds, compare, target }) => {
  await using host = await warmHost();

  async function startOne(): Promise<number> {
    host.model.requests.length = 0;
    const askedAt = performance.now();
    const { output } = await host.wait(await host.start('«say Here.»'));
    assert.equal(output?.trim(), 'Here.');
    return (host.model.requests[0]?.at ?? Number.NaN) - askedAt;
  }

  const { zsw } = await compare('From start to the first model request', { zsw: startOne }, { rounds: rounds * 10 });
  target(`the first request comes after ${figure(zsw)} ms; the target is under 50`, zsw < 50);
};
