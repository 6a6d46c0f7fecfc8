import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Progress } from './progress.ts';

let events;
let progress;
const status = (type) => progress.hear('own', { type: 'session.status', status: { type } });

beforeEach(() => {
  vi.useFakeTimers();
  events = [];
  progress = new Progress({ model: 'mock/m1', maxTurns: null }, [], (event) => events.push(event));
  progress.session = 'own';
});
afterEach(() => vi.useRealTimers());

test.each(['length', 'error'])('a reply that ends in "%s" is a failure, unless another follows', (reason) => {
  progress.hear('own', { type: 'step-finish', reason, tokens: { cache: {} } });
  expect(progress.failure).toMatchObject({ code: 'model_failed' });
  progress.calling('own', 'msg_1', []);
  expect(progress.failure).toBeNull();
});

test('a prompt counts as delivered when OpenCode first summarizes the conversation', () => {
  progress.admit('own', 'msg_1');
  progress.admit('own', 'msg_3');
  progress.calling('own', 'msg_2', []);
  expect(events).toEqual([{ type: 'session', session: 'own' }]);
});

test('a turn is given up only if its session stays idle', async () => {
  const givenUp = vi.fn();
  void progress.givenUp.then(givenUp);
  status('idle');
  status('busy');
  progress.hear('subagent', { type: 'session.status', status: { type: 'idle' } });
  await vi.runAllTimersAsync();
  expect(givenUp).not.toHaveBeenCalled();
  status('idle');
  await vi.runAllTimersAsync();
  expect(givenUp).toHaveBeenCalledWith({ failure: expect.objectContaining({ code: 'engine_crashed' }) });
});

test('the answer leaves out a try that broke off', () => {
  const say = (id, text, time) => progress.hear('own', { type: 'text', id, messageID: 'reply', text, time });
  say('1', 'A first part', { end: 1 });
  say('2', 'Half of', { start: 1 });
  status('retry');
  say('3', 'The ', { end: 2 });
  say('4', 'answer', { end: 3 });
  say('5', 'Unfinished', { start: 3 });
  expect(progress.text).toBe('The answer');
});
