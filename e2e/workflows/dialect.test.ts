import { expect, test } from 'vitest';
import { runOnClaudeCode } from '../support/claude-code.ts';
import { scriptOf, workflowWorld } from './support.ts';

/** Each is an expression, whose value or kind of error must be the same on both runtimes. */
const PROBES = {
  text: "agent('«say plain»', { label: 5, phase: 'Own', effort: 'odd', isolation: 'none', schema: null, other: 1 })",
  chained: "agent('«say 1»', null).then(Number)",
  structured: 'agent(\'give {"n":2}\', { schema })',
  apiError: "agent('«fail 400»')",
  noStructuredAnswer: "agent('«say no»', { schema }).catch(() => 'threw')",
  arraySchema: "agent('x', { schema: { type: 'array' } }).catch(() => 'threw')",
  unknownType: "agent('x', { agentType: 'nobody' })",
  types:
    "parallel(['Explore', 'Plan', 'general-purpose', 'own'].map((agentType) => () => agent('«say ok»', { agentType })))",
  aliases: "parallel(['haiku', 'sonnet', 'opus', 'inherit'].map((model) => () => agent('«say ok»', { model })))",
  nestedFanOut: "parallel([1, 2, 3].map((a) => () => pipeline([1, 2], (b) => agent('«say ' + a + b + '»'))))",
  branchValues:
    'parallel([() => 0, () => undefined, () => { throw 1 }, async () => { throw 2 }, (...all) => all.length])',
  promisesAsBranches: 'parallel([Promise.resolve(1)])',
  noBranches: 'Promise.all([parallel([]), pipeline([], 5), pipeline([1, 2])])',
  branchesNotArray: 'parallel(5)',
  tooManyBranches: 'parallel(Array(4097).fill(() => 1))',
  stageArguments: "pipeline(['a', 'b'], (...all) => all, (...all) => all)",
  onlyNullStops:
    "pipeline([null, 0, '', false, undefined, 'throw'], (x) => (x === 'throw' ? x.y.z : x), () => 'reached')",
  itemsNotArray: "pipeline('ab', (x) => x)",
  stageNotFunction: 'pipeline([1], 5)',
  noBarrier: 'noBarrier()',
  startOrder: 'startOrder()',
  args: '[args, typeof phase("P"), typeof log("l"), typeof console.warn("w")]',
  budget: '[Object.keys(budget), budget.total, String(budget.remaining()), typeof budget.spent()]',
  clock: "parallel([() => Date['now'](), () => Reflect.construct(Date, []), () => Date(), () => Math['random']()])",
  dates: "[new Date(5).toISOString(), Date.UTC(2020, 1), Date.parse('2020-02-01'), new Date(0) instanceof Date]",
  absent:
    '[typeof process, typeof require, typeof fetch, typeof crypto, typeof URL, typeof structuredClone, typeof WeakRef]',
  strict: '(undeclared = 1)',
  locale: "[(1234567.891).toLocaleString(), ['b', 'A', 'é', 'a', 'z'].sort((a, b) => a.localeCompare(b))]",
  language:
    "[Object.groupBy([1, 2], (n) => n % 2), [2, 1].toSorted(), [...new Set([1]).union(new Set([2]))], await Array.fromAsync([1]), [1].values().map(String).toArray(), 'é'.normalize('NFD').length, /\\p{L}/u.test('字')]",
  child:
    "Promise.all([workflow('child', { a: [1] }), workflow('child'), workflow({ scriptPath: '.claude/workflows/child.js' }, 'text')])",
  childThrows: "workflow('child', 'throw')",
  childNests: "workflow('child', 'nest')",
  childUnknown: "workflow('missing')",
};

const SCRIPT = scriptOf(`
const schema = { type: 'object', required: ['n'], properties: { n: { type: 'number' }, optional: { type: 'string' } } }
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
async function noBarrier() {
  const passed = Promise.withResolvers()
  return pipeline(['slow', 'quick'], (x) => (x === 'slow' ? passed.promise : sleep(1)), (_, x) => (passed.resolve(), x))
}
async function startOrder() {
  const order = []
  const both = [parallel([() => order.push('a'), () => order.push('b')]), pipeline([1, 2], (x) => order.push(x))]
  order.push('after')
  await Promise.all(both)
  return order
}
// A script may take the names that only zsw defines.
const run = {}
${Object.entries(PROBES)
  .map(
    ([name, probe]) =>
      `try { run.${name} = { value: await (${probe}) } } catch (error) { run.${name} = { threw: error.name } }`,
  )
  .join('\n')}
Promise.reject(new Error('nobody handles this'))
return run`);

const files = {
  '.claude/agents/own.md': '---\nname: own\ndescription: A test\n---\nBe brief.',
  '.claude/workflows/child.js': scriptOf(
    "if (args === 'throw') throw new RangeError('no')\nreturn args === 'nest' ? workflow('child') : [typeof args, args]",
    'child',
  ),
};

/** The two runtimes give the tool for structured answers different names. */
function modelScript({ messages, tools }) {
  const given = messages.map(({ text }) => text.match(/give (\{.*?\})/)?.[1]).find(Boolean);
  if (!given) return undefined;
  if (messages.some(({ role }) => role === 'tool')) return [{ text: 'Given.' }];
  return [{ tool: tools.find((name) => /structured|answer/i.test(name)), input: JSON.parse(given) }];
}

test("a script observes the same on zsw as on Claude Code's own runtime", async () => {
  const { home, repo, call, wait } = await workflowWorld({ files, script: modelScript });
  const args = { list: [1, null], text: '{"a":1}' };
  home.write({ 'probes.js': SCRIPT });
  const { id } = await call('workflows.start', { workflow: `${home.path}/probes.js`, cwd: repo, args });
  const [ours, theirs] = await Promise.all([wait(id), runOnClaudeCode(SCRIPT, { home, cwd: repo, args, modelScript })]);

  expect(theirs.status, theirs.summary).toBe('completed');
  expect(Object.keys(theirs.result)).toEqual(Object.keys(PROBES));
  expect(theirs.result).toMatchObject({ text: { value: 'plain' }, structured: { value: { n: 2 } } });
  expect(ours.structured, ours.failure?.message).toEqual(theirs.result);
});
