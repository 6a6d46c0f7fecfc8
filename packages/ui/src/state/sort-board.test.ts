import { expect, test } from 'vitest';
import { reduceRuns } from './run-set.ts';
import { sortBoard } from './sort-board.ts';

let clock = 0;
const run = (id, fields) => ({
  id,
  kind: 'agent',
  parentId: null,
  status: 'running',
  requests: [],
  startedAt: clock++,
  ...fields,
});
const failed = (id, message, fields) =>
  run(id, { status: 'error', failure: { code: 'model_failed', message }, ...fields });
const needsOf = (runs) =>
  sortBoard(runs).needs.map((need) => `${need.type} ${(need.runs ?? [need.run]).map(({ id }) => id)}`);

test('what blocks a run comes before what has ended', () => {
  const runs = [
    run('a', { status: 'closed', patch: { state: 'pending', files: 1 } }),
    run('b', { status: 'lost' }),
    failed('c', 'No credit.'),
    run('d', { waitingFor: 'budget' }),
    run('e', { parentId: 'd', requests: [{ id: 'r' }] }),
  ];
  expect(needsOf(runs)).toEqual(['request e', 'budget d', 'failure c', 'interrupted b', 'patch a']);
});

test("the patch of a workflow's agent is up for review once the workflow has ended", () => {
  const agent = run('b', { parentId: 'a', isolated: true, status: 'closed', patch: { state: 'pending', files: 1 } });
  expect(['running', 'closed'].map((status) => needsOf([run('a', { status }), agent]))).toEqual([[], ['patch b']]);
});

test('identical failures are one need, until they are dismissed', () => {
  const runs = [
    failed('a', 'No credit.'),
    failed('b', 'Bad key.'),
    failed('c', 'No credit.'),
    failed('d', 'No credit.', { dismissed: true }),
  ];
  expect(needsOf(runs)).toEqual(['failure a,c', 'failure b']);
});

test('interrupted runs are one need, apart from failures', () => {
  const lost = (id, more) => run(id, { status: 'lost', ...more });
  const runs = [lost('a'), failed('b', 'No credit.'), lost('c'), lost('d', { dismissed: true })];
  expect(needsOf(runs)).toEqual(['failure b', 'interrupted a,c']);
});

test("a workflow that finished with failed agents is a failure, and its agents' own are not", () => {
  const workflow = run('w', { kind: 'workflow', status: 'closed', failure: { code: 'agents_failed' } });
  expect(needsOf([workflow, failed('a', 'No credit.', { parentId: 'w' })])).toEqual(['failure w']);
});

test('attempts are one need, from when the last ends until one is applied', () => {
  const attempt = (id, state) => run(id, { attemptGroup: 'g', status: 'closed', patch: { state, files: 1 } });
  const first = attempt('a', 'pending');
  expect(needsOf([first, run('b', { attemptGroup: 'g' })])).toEqual([]);
  expect(needsOf([first, failed('b', 'No credit.', { attemptGroup: 'g' })])).toEqual(['attempts a,b']);
  expect(needsOf([first, attempt('b', 'applied')])).toEqual(['patch a']);
});

test('a later interruption gives its row a new key', () => {
  const keyOf = (...times) =>
    sortBoard(times.map((endedAt) => run(`r${endedAt}`, { status: 'lost', endedAt }))).needs[0].key;
  expect(keyOf(1, 2)).not.toBe(keyOf(1));
  expect(keyOf(1, 2)).toBe(keyOf(2));
});

test('attempts are not compared while one waits to be resumed', () => {
  const attempt = (id, more) => run(id, { attemptGroup: 'g', patch: { state: 'pending', files: 1 }, ...more });
  const done = attempt('a', { status: 'closed' });
  expect(needsOf([done, attempt('b', { status: 'lost' })])).toEqual(['interrupted b']);
  expect(needsOf([done, attempt('b', { status: 'lost', dismissed: true })])).toEqual(['attempts a,b']);
});

test('activity alone leaves the runs as they are, so that lists are not drawn again', () => {
  const before = reduceRuns(undefined, { snapshot: { runs: [run('a')], removed: [], activity: {}, total: 1 } });
  const after = reduceRuns(before, {
    changes: { runs: [], removed: [], activity: { a: [{ text: 'Hello' }] }, total: 1 },
  });
  expect(after.runs).toBe(before.runs);
  expect(after.activity.a).toEqual([{ text: 'Hello' }]);
});

test('a refused login is one item for each provider, with the agents that wait for it', () => {
  const refused = (id, model) => run(id, { model, status: 'error', failure: { code: 'auth_failed', message: id } });
  const waiting = (id, requests) => run(id, { model: 'one/large', waitingFor: 'answer', requests });
  const failures = [refused('a', 'one/small'), refused('b', 'one/large'), refused('c', 'two/large')];
  const others = [waiting('d', [{ kind: 'sign-off' }]), waiting('e', []), waiting('f', [{ kind: 'write' }])];
  const runs = [...failures, ...others];
  expect(needsOf(runs)).toEqual(['request f', 'failure a,b', 'failure c']);
  expect(sortBoard(runs).needs[1].held).toEqual(others.slice(0, 2));
  expect(needsOf(others)).toEqual(['request d', 'request f']);
});
