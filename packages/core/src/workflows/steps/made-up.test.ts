import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerCheck } from '../../agents/answer-schema.ts';
import { makeUp } from './made-up.ts';

const range = fc.tuple(fc.nat(3), fc.nat(30)).map(([low, width]) => [low, low + width]);
const { object } = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom({}, { type: 'boolean' }, { type: ['null', 'string'] }, { enum: [3, 'a'] }, { const: null }),
    range.map(([minimum, maximum]) => ({ type: 'integer', minimum, maximum })),
    range.map(([low, high]) => ({ type: 'number', exclusiveMinimum: -high - 0.5, exclusiveMaximum: -low })),
    range.map(([minLength, maxLength]) => ({ type: 'string', minLength, maxLength })),
    fc.tuple(tie('any'), range).map(([items, [minItems, maxItems]]) => ({ type: 'array', items, minItems, maxItems })),
    fc.array(tie('any'), { minLength: 1, maxLength: 2 }).map((anyOf) => ({ anyOf })),
    tie('object'),
  ),
  object: fc.dictionary(fc.constantFrom('a', 'b', 'c'), tie('any')).map((properties) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  })),
}));

test('a made-up answer matches its schema', async () => {
  const matches = fc.asyncProperty(object, async (schema) => {
    expect((await answerCheck(schema))(makeUp(schema))).toBeNull();
  });
  await fc.assert(matches, { seed: 1, numRuns: 60 });
});

test('a schema that contains itself gives a finite answer', async () => {
  const schema = { required: ['children'], properties: { children: { type: 'array', items: { $ref: '#' } } } };
  const answer = makeUp(schema);
  expect(answer.children).toHaveLength(1);
  expect((await answerCheck(schema))(answer)).toBeNull();
});
