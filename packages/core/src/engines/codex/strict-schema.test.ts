import { Ajv } from 'ajv';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { strictForm } from './strict-schema.ts';

const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const isValid = (schema, value) =>
  new Ajv({ strict: false, meta: false, validateSchema: false }).validate(schema, value);
const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
const names = fc.constantFrom('a', 'b', 'type', 'null', 'required');

/** Schemas, each with the values that it accepts. */
const { objectCase } = fc.letrec((tie) => ({
  anyCase: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(
      [{ type: 'string', maxLength: 9 }, fc.constantFrom('', 'text', '1', 'null', '{"a":1}')],
      [{ type: 'integer', minimum: 0 }, fc.nat()],
      [{ type: ['boolean', 'null'] }, fc.constantFrom(true, null)],
      [{ enum: ['x', 1, null] }, fc.constantFrom('x', 1, null)],
      [{ const: { a: 1 } }, fc.constant({ a: 1 })],
      [{ type: 'object', additionalProperties: { type: 'number' } }, fc.constantFrom({}, { a: 1 }, { option1: 2 })],
      [{ type: 'array', items: [{ type: 'string' }] }, fc.constant(['a'])],
      [{ $ref: '#/definitions/list' }, fc.constantFrom({}, { next: {} }, { next: { next: {} } })],
      [{}, json],
    ),
    tie('objectCase'),
    tie('anyCase').map(([items, values]) => [{ type: 'array', items }, fc.array(values, { maxLength: 2 })]),
    fc
      .array(tie('anyCase'), { minLength: 1, maxLength: 3 })
      .map((cases) => [{ anyOf: cases.map(([schema]) => schema) }, fc.oneof(...cases.map(([, values]) => values))]),
  ),
  objectCase: fc
    .uniqueArray(fc.tuple(names, tie('anyCase'), fc.boolean()), { selector: ([name]) => name, maxLength: 3 })
    .map((fields) => {
      const part = (at) => Object.fromEntries(fields.map(([name, field]) => [name, field[at]]));
      const requiredKeys = fields.filter(([, , isRequired]) => isRequired).map(([name]) => name);
      return [object(part(0), requiredKeys), fc.record(part(1), { requiredKeys, noNullPrototype: true })];
    }),
}));

const definitions = { list: object({ next: { $ref: '#/definitions/list' } }, []) };
const examples = objectCase.chain(([schema, values]) => fc.tuple(fc.constant({ ...schema, definitions }), values));

/** Checks OpenAI's rules for a strict format, and gives how deep its objects and arrays nest. */
function strictDepth({ type, anyOf, properties, required, additionalProperties, items, ...rest }) {
  expect(Object.keys(rest).filter((keyword) => !['description', 'enum'].includes(keyword))).toEqual([]);
  if (anyOf) return Math.max(...anyOf.map(strictDepth));
  expect(type).toBeTypeOf('string');
  if (type === 'array') return 1 + strictDepth(items);
  if (type !== 'object') return 0;
  expect([required, additionalProperties]).toEqual([Object.keys(properties), false]);
  return 1 + Math.max(0, ...Object.values(properties).map(strictDepth));
}

const NO_WAY = Symbol();

/** How a model that reads only the strict schema would say `value`. An absent one is undefined. */
function say(strict, value) {
  const { type, anyOf, properties, items, description = '' } = strict;
  const unlessStuck = (parts, whole) => (parts.includes(NO_WAY) ? NO_WAY : whole);
  if (anyOf) return [...anyOf.map((branch) => say(branch, value)).filter((way) => way !== NO_WAY), NO_WAY][0];
  if (value === undefined) return type === 'null' ? null : NO_WAY;
  const written = type === 'string' && description.match(/written as JSON, matching this schema: (.*)$/)?.[1];
  if (written) return isValid({ definitions, allOf: [JSON.parse(written)] }, value) ? JSON.stringify(value) : NO_WAY;
  if (type === 'array') {
    const said = Array.isArray(value) ? value.map((item) => say(items, item)) : [NO_WAY];
    return unlessStuck(said, said);
  }
  if (type !== 'object') return isValid(strict, value) ? value : NO_WAY;
  const keys = Object.keys(properties);
  const isLabel = /^(json|option\d)$/.test(keys.join());
  if (
    !isLabel &&
    !isValid(
      { type, properties: Object.fromEntries(keys.map((key) => [key, true])), additionalProperties: false },
      value,
    )
  )
    return NO_WAY;
  const said = keys.map((key) => say(properties[key], isLabel ? value : value[key]));
  return unlessStuck(said, Object.fromEntries(keys.map((key, at) => [key, said[at]])));
}

/** A property that may be either null or absent has only null in the strict form. */
const withoutNullFields = (value) =>
  JSON.parse(JSON.stringify(value), function (_key, field) {
    return field === null && !Array.isArray(this) ? undefined : field;
  });

test('whatever a schema accepts can be said in its strict form, and comes back as it was meant', async () => {
  const roundTrip = fc.asyncProperty(examples, async ([schema, value]) => {
    const form = strictForm(schema);
    expect(form.schema.type).toBe('object');
    expect(strictDepth(form.schema)).toBeLessThanOrEqual(10);
    const said = say(form.schema, value);
    expect(isValid(form.schema, said)).toBe(true);
    const answer = form.read(JSON.stringify(said));
    expect(isValid(schema, answer)).toBe(true);
    expect(withoutNullFields(answer)).toEqual(withoutNullFields(value));
  });
  await fc.assert(roundTrip, { seed: 1, numRuns: 200 });
});

test('keeps descriptions, and tells the model of constraints', () => {
  const { schema } = strictForm(object({ age: { type: 'integer', description: 'In years', minimum: 0 } }));
  expect(schema.properties).toEqual({ age: { type: 'integer', description: 'In years\n{"minimum":0}' } });
});

test.each([
  ['{"tags":{"a":1},"extra":2}', { tags: { a: 1 }, extra: 2 }],
  ['{"tags":"{oops"}', { tags: '{oops' }],
  ['No JSON here', undefined],
])('leaves the answer %s, which is not in the strict form, for the caller to judge', (text, answer) => {
  expect(strictForm(object({ tags: { type: 'object' } })).read(text)).toEqual(answer);
});

test('stays within the limits of a strict format for a deep schema, and for references that multiply', () => {
  const nest = (levels) => (levels ? object({ a: { anyOf: [nest(levels - 1), {}] } }) : { type: 'string' });
  expect(strictDepth(strictForm(nest(30)).schema)).toBeLessThanOrEqual(10);

  const level = (at) =>
    object(Object.fromEntries([...'abcdefghij'].map((key) => [key, { $ref: `#/$defs/${at + 1}` }])));
  const multiplying = {
    ...level(-1),
    $defs: Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((at) => [at, level(at)])),
  };
  const form = strictForm(multiplying);
  expect(JSON.stringify(form.schema).length).toBeLessThan(2 * JSON.stringify(multiplying).length);
  expect(form.read(JSON.stringify({ json: '{"a":{}}' }))).toEqual({ a: {} });
});
