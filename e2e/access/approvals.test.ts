import { expect, test } from 'vitest';
import { Approvals } from '../../packages/core/src/access/index.ts';
import { accessWorld } from './fixture.ts';

const REGISTRY = { kind: 'network', subject: 'registry.test:443' };

test('a request shows on its run until it is answered, and both go in the transcript', async () => {
  const { store, newRun } = accessWorld();
  const run = newRun();
  const answers = Promise.all([run.ask(REGISTRY), run.ask(REGISTRY)]);
  expect(store.runs.get(run.id)).toMatchObject({ waitingFor: 'answer', requests: [REGISTRY] });

  run.answer('deny');
  expect((await answers).map(({ decision }) => decision)).toEqual(['deny', 'deny']);
  expect(store.runs.get(run.id)).toMatchObject({ waitingFor: null, requests: [] });
  expect(store.logs.page(run.id).items.map(({ text }) => text)).toEqual([
    'Needs you. network: registry.test:443',
    'Denied network: registry.test:443',
  ]);
});

test('an abort withdraws the request, and the run waits for what it did before', async () => {
  const { store, newRun } = accessWorld();
  const run = newRun({ waitingFor: 'slot' });
  const answer = run.ask(REGISTRY);
  run.stop();
  await expect(answer).rejects.toThrow('aborted');
  expect(store.runs.get(run.id)).toMatchObject({ waitingFor: 'slot', requests: [] });
  expect(() => run.answer('allow')).toThrow('is not waiting for an answer');
});

test.each([
  ['once', { sameRun: false, sibling: false, otherRun: false, otherProject: false }],
  ['run', { sameRun: true, sibling: true, otherRun: false, otherProject: false }],
  ['project', { sameRun: true, sibling: true, otherRun: true, otherProject: false }],
])('a yes with the scope %s reaches as far as it says', (scope, expected) => {
  const { approvals, newRun } = accessWorld();
  const workflow = newRun();
  const runs = {
    sameRun: newRun({ parentId: workflow.id }),
    sibling: newRun({ parentId: workflow.id }),
    otherRun: newRun(),
    otherProject: newRun({ project: '/elsewhere' }),
  };
  for (const run of Object.values(runs)) run.ask(REGISTRY);
  approvals.answer(workflow.id, undefined, { decision: 'allow', scope });
  expect(runs.sameRun.requests()).toEqual([]);
  runs.sameRun.ask(REGISTRY);

  const covered = Object.entries(runs).map(([name, run]) => [name, run.requests().length === 0]);
  expect(Object.fromEntries(covered)).toEqual(expected);
});

test('a yes for the project outlasts the host, until it is revoked', async () => {
  const { store, repo, trust, newRun } = accessWorld();
  const run = newRun();
  run.ask(REGISTRY);
  run.answer('allow', 'project');
  const later = await new Approvals(store).ask(newRun().id, REGISTRY, new AbortController().signal);
  expect(later.decision).toBe('allow');
  expect(trust.inspect(repo).grants).toEqual(['network: registry.test:443']);

  trust.revoke(repo);
  run.ask(REGISTRY);
  expect(run.requests()).toHaveLength(1);
});

test('a sign-off is asked every time, and an answer must fit its request', async () => {
  const { approvals, newRun } = accessWorld();
  const run = newRun();
  const signOff = { kind: 'sign-off', subject: 'Ship it?' };
  run.ask(signOff);
  run.answer('allow', 'project');
  run.ask(signOff);
  const reply = run.ask({ kind: 'question', subject: 'Which one?' });
  const [first, second] = run.requests();
  const text = { decision: 'text', text: 'The blue one' };

  expect(() => approvals.answer(run.id, first.id, text)).toThrow('asked for approval');
  expect(() => approvals.answer(run.id, second.id, { decision: 'allow', scope: 'once' })).toThrow('asked a question');
  approvals.answer(run.id, second.id, text);
  expect(await reply).toEqual(text);
  expect(run.requests()).toEqual([first]);
});
