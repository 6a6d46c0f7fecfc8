import { expect, test } from 'vitest';
import { Updates } from './updates.ts';

test('a null in an update to a tool call leaves that field as it was', () => {
  const events = [];
  const updates = new Updates((event) => events.push(event));
  const toolCallId = 'call';
  const content = [{ type: 'content', content: { type: 'text', text: 'Hello' } }];
  updates.receive({ sessionUpdate: 'tool_call', toolCallId, title: 'read', locations: [{ path: 'a.txt' }], content });
  updates.receive({
    sessionUpdate: 'tool_call_update',
    toolCallId,
    status: 'completed',
    locations: null,
    content: null,
  });
  expect(events.filter(({ type }) => type !== 'raw')).toMatchObject([
    { type: 'tool-start', name: 'read', subject: 'a.txt' },
    { type: 'tool-end', output: 'Hello', failed: false },
  ]);
});

test('a call that reuses an id is shown too, by its title and raw output if it has no more', () => {
  const events = [];
  const updates = new Updates((event) => events.push(event));
  for (const title of ['ls', 'pwd']) {
    const call = { toolCallId: 'call_0', title, kind: 'execute', status: 'completed', rawOutput: `from ${title}` };
    updates.receive({ sessionUpdate: 'tool_call', ...call });
  }
  expect(events.filter(({ type }) => type !== 'raw').map(({ subject, output }) => subject ?? output)).toEqual([
    'ls',
    'from ls',
    'pwd',
    'from pwd',
  ]);
});
