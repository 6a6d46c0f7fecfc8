import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { driver } from '../support/runs.ts';
import { createWorld } from '../support/world.ts';
import { taskOf, workflowDriver } from './support.ts';

const AGENTS = 7;
/** Its result and its later prompts depend on the order in which its agents finish. */
const BODY = `
  const finished = []
  const work = (name) => agent('«hold ' + name + '»«say ' + name + '»', { label: name }).then((answer) => (finished.push(answer), answer))
  const drafts = ['a', 'b', 'c'].map(work)
  await Promise.all([
    Promise.race(drafts).then((winner) => work('crown ' + winner)),
    ...drafts.map((draft) => draft.then((name) => work('check ' + name + ' after ' + finished.length))),
  ])
  return finished`;

/** Runs the script in plain JavaScript, finishing at each turn the waiting agent that `picks` points to. */
async function uninterrupted(picks) {
  const waiting = [];
  const agent = (_prompt, { label }) => new Promise((resolve) => waiting.push(() => resolve(label)));
  const result = new Function('agent', `return (async () => {${BODY}})()`)(agent);
  for (const pick of picks) {
    waiting.splice(pick % waiting.length, 1)[0]();
    await nextTurn();
  }
  return result;
}

async function runWithKills(world, order, killPoints) {
  const preload = `${world.home.env.NODE_OPTIONS ?? ''} --import=${join(import.meta.dirname, 'kill-at-entry.mjs')}`;
  const connect = async () =>
    driver(await world.connect({ NODE_OPTIONS: preload, KILL_AT_ENTRY: String(killPoints.shift()) }), world.repo);
  const callsTo = (name) => world.model.requests.filter((request) => taskOf(request).includes(`«say ${name}»`)).length;
  const callsWhenFinished = new Map();
  let host = await connect();
  const id = await workflowDriver(world, host).launch(BODY);
  let kills = 0;

  async function despiteKills(wait) {
    while (true) {
      const outcome = await Promise.race([wait().catch(() => host.client.closed), host.client.closed]);
      if (outcome?.id) return outcome;
      kills++;
      host = await connect();
      for (const { slug, rounds } of await workflowDriver(world, host).agentsOf(id)) {
        if (rounds > 0 && !callsWhenFinished.has(slug)) callsWhenFinished.set(slug, callsTo(slug));
      }
      await host.call('workflows.resume', { id }).catch(() => host.client.closed);
    }
  }

  for (const [index, name] of order.entries()) {
    world.model.release(name);
    await despiteKills(() => host.recordWhere(id, (run) => run.agents?.done > index));
  }
  const run = await despiteKills(() => host.wait(id));
  const repeated = [...callsWhenFinished].filter(([name, calls]) => callsTo(name) !== calls);
  return { run, kills, repeated, agents: await workflowDriver(world, host).agentsOf(id) };
}

test('a host killed at any journal entry gives the uninterrupted result, and repeats no finished call', async () => {
  const picks = fc.array(fc.nat(AGENTS), { minLength: AGENTS, maxLength: AGENTS });
  // An uninterrupted run writes 43 entries, so the first kill always comes.
  const killPoints = fc.tuple(fc.integer({ min: 1, max: 43 }), fc.integer({ min: 1, max: 20 }));
  const property = fc.asyncProperty(picks, killPoints, async (picks, killPoints) => {
    const expected = await uninterrupted(picks);
    const world = await createWorld();
    try {
      const { run, kills, repeated, agents } = await runWithKills(world, expected, [...killPoints]);
      expect(kills).toBeGreaterThan(0);
      expect(run).toMatchObject({ status: 'closed', structured: expected });
      expect(repeated).toEqual([]);
      expect(agents.map(({ slug }) => slug).sort()).toEqual(expected.toSorted());
    } finally {
      await world.dispose();
    }
  });
  // The last agent has stored its answer, but not yet its ending.
  const examples = [[Array(AGENTS).fill(0), [40, 20]]];
  await fc.assert(property, { examples, seed: 1, numRuns: 4, unbiased: true, endOnFailure: true });
});
