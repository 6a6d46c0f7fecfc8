import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Deliveries } from './deliveries.ts';

/** Replays a script in which the step `n` is asked for once the step `askedAfter[n]` is delivered, or at the start. */
function replay(orders, askedAfter, readsAhead) {
  const sent = [];
  const taken = [];
  let mostAhead = 0;
  const deliveries = new Deliveries({ readsAhead, deliver: ({ id }) => sent.push(id) }, orders);
  for (let last = -1; last !== undefined; last = deliveries.next()?.call.id) {
    if (last >= 0) taken.push(last);
    mostAhead = Math.max(mostAhead, sent.length - taken.length);
    for (const [id, order] of orders.entries()) {
      if (askedAfter[id] === last) deliveries.add({ call: { id }, result: { order }, replayed: true });
    }
  }
  return { sent, taken, mostAhead };
}

test('sending ahead never changes the order of a replay', async () => {
  const steps = fc.uniqueArray(fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: -6, max: 6 })), {
    selector: ([order]) => order,
    maxLength: 12,
  });
  const keepsOrder = fc.property(steps, fc.integer({ min: 1, max: 8 }), (script, readsAhead) => {
    const orders = script.map(([order]) => order);
    const askedAfter = script.map(([, step]) => Math.max(-1, step));
    const inTurn = replay(orders, askedAfter, 0).sent;
    expect(replay(orders, askedAfter, readsAhead)).toMatchObject({ sent: inTurn, taken: inTurn });
  });
  await fc.assert(keepsOrder, { seed: 1, numRuns: 500 });
});

test('a fan-out is sent as far ahead as the script reads', () => {
  const orders = [5, 3, 1, 2, 4, 6];
  expect(replay(orders, Array(6).fill(-1), 3)).toMatchObject({ sent: [2, 3, 1, 4, 0, 5], mostAhead: 3 });
});
