import { expect, test } from 'vitest';
import { userTexts } from '../support/runs.ts';
import { sharedHost } from '../support/shared-host.ts';

const { hostedWorld } = sharedHost();

const schema = { type: 'object', required: ['count'], properties: { count: { type: 'integer' } } };

/** Gives each answer in turn: objects through the answer tool, strings as text. */
const answering =
  (...answers) =>
  ({ tools }) => {
    const answer = answers.shift();
    return [
      typeof answer === 'string'
        ? { text: answer }
        : { tool: tools.find((name) => /structured/i.test(name)), input: answer },
    ];
  };

test('a wrong answer is repaired in the same conversation', async () => {
  const { run, model } = await hostedWorld({ script: answering({ count: '3' }, { count: 3 }) });
  expect(await run('count them', { schema })).toMatchObject({ status: 'closed', structured: { count: 3 }, rounds: 1 });
  expect(userTexts(model.requests[1])).toEqual(['count them', expect.stringContaining('/count must be integer')]);
});

test('an answer written as text is accepted if it matches', async () => {
  const { run, model } = await hostedWorld({ script: answering('Here:\n```json\n{"count": 2}\n```') });
  expect(await run('count them', { schema })).toMatchObject({ status: 'closed', structured: { count: 2 } });
  expect(model.requests).toHaveLength(1);
});

test('three wrong answers are an error that keeps them all', async () => {
  const { run, model } = await hostedWorld({ script: answering('A long analysis.', { total: 1 }, { count: 1.5 }) });
  const ended = await run('count them', { schema });
  expect(ended).toMatchObject({ status: 'error', structured: null, failure: { code: 'schema_mismatch' } });
  expect(ended.output).toMatch(/A long analysis.*"total": 1.*"count": 1.5/s);
  expect(model.requests).toHaveLength(3);
});

test('a schema that nothing could match is refused before any record exists', async () => {
  const { start, call } = await hostedWorld();
  for (const bad of [
    { type: 'array' },
    { properties: { a: { type: 'nope' } } },
    { required: ['a'], additionalProperties: false },
  ]) {
    await expect(start('x', { schema: bad })).rejects.toMatchObject({ code: 'invalid_schema' });
  }
  expect((await call('runs.list', {})).runs).toEqual([]);
});
