import { expect, test } from 'vitest';
import { engineStates } from './engine-states.ts';

const NOW = 100;
const run = (engine, fields) => ({ kind: 'agent', engine, endedAt: null, usage: { totalTokens: 0 }, ...fields });
const refused = (fields) => run('pi', { status: 'error', failure: { code: 'auth_failed' }, endedAt: 20, ...fields });
const held = (resumesAt, fields) => run('codex', { status: 'running', waitingFor: 'rate-limit', resumesAt, ...fields });
const states = (runs, usable) => engineStates(runs, usable, NOW).map((each) => Object.values(each).join(' '));

test('a refused login stands until it is dismissed or a later run gets an answer', () => {
  const resumed = { status: 'running', launchedAt: 30 };
  expect(states([refused(), run('pi', { status: 'closed', endedAt: 10 })], 'pi')).toEqual(['pi refused 0']);
  expect(states([refused(), run('pi', resumed)])).toEqual(['pi refused 0']);
  expect(states([run('pi', { ...resumed, usage: { totalTokens: 5 } }), refused()])).toEqual(['pi ready 0']);
  expect(states([refused({ dismissed: true })], 'pi')).toEqual(['pi ready 0']);
});

test('a task that fails says nothing of its engine', () => {
  expect(states([refused({ failure: { code: 'timed_out' } })])).toEqual([]);
});

test('a rate limit gives the soonest time that is still ahead', () => {
  expect(states([held(300), held(200), held(50), held(null)], 'pi')).toEqual(['codex limited 200', 'pi ready 0']);
  expect(states([held(200, { kind: 'workflow', slug: 'audit' })])).toEqual(['audit limited 200']);
});
