import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createHome } from '@zsw/test-kit';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findWorkflow, lintWorkflow, listWorkflows, resolveInputs, scriptBody } from '../index.ts';

const script = (name, rest = '') => `export const meta = { name: '${name}', description: 'd'${rest} }\n`;
const MODULE = "module.exports = { name: 'other', description: 'Old style', async run() { return 'x' } }";

function setUp(files, plugins = []) {
  const home = createHome();
  onTestFinished(home.remove);
  home.write({ 'repo/.git/HEAD': '', 'repo/app/index.js': '', ...files });
  const at = (path) => join(home.path, path);
  const scope = { cwd: at('repo/app'), env: home.env, root: at('.zsw'), plugins };
  return { home, at, scope, find: (name) => findWorkflow(name, scope) };
}

const lint = (text) => lintWorkflow(setUp({ 'a.js': text }).at('a.js'));

describe('finding', () => {
  test('the built-in workflows pass lint', async () => {
    const rows = await listWorkflows(setUp({}).scope);
    const names = ['chain', 'cross-check', 'map-reduce', 'parallel', 'review-fix-loop', 'scatter-gather'];
    expect(rows.map(({ name, source, error }) => [name, source, error])).toEqual(
      names.map((n) => [n, 'built-in', null]),
    );
    for (const { file } of rows) expect(await lintWorkflow(file)).toEqual({ ok: true, file, errors: [], warnings: [] });
  });

  test('the nearest script wins, under the name in its meta', async () => {
    const files = ['repo/app/.claude/workflows/x.js', 'repo/.zsw/workflows/y.mjs', '.claude/workflows/z.js'];
    const { at, scope, find } = setUp(
      {
        ...Object.fromEntries(files.map((file) => [file, script('triage')])),
        'team/.claude-plugin/plugin.json': { name: 'acme' },
        'team/workflows/t.js': script('triage'),
      },
      ['~/team'],
    );
    expect(await find('triage')).toMatchObject({ file: at(files[0]), source: 'workspace-claude', inProject: true });
    expect(await find('acme:triage')).toMatchObject({ source: 'plugin', dialect: 'script', inProject: false });
    expect((await listWorkflows(scope)).find(({ name }) => name === 'triage').shadows).toEqual(files.slice(1).map(at));
    await expect(find('trage')).rejects.toMatchObject({
      code: 'workflow_not_found',
      remedy: expect.stringContaining('acme:triage, chain'),
    });
  });

  test('a module is named after its file, and is never run to be listed or checked', async () => {
    const { home, at, scope, find } = setUp({
      '.zsw/workflows/own.js': MODULE,
      'repo/.claude/workflows/own.js': MODULE,
    });
    const file = 'repo/.agents/workflows/chain.js';
    home.write({ [file]: `require('fs').writeFileSync(${JSON.stringify(at('ran'))}, '');\n${MODULE}` });
    const modules = (await listWorkflows(scope)).filter(({ dialect }) => dialect === 'module');
    expect(modules).toMatchObject([
      { name: 'script:chain', description: 'Old style', source: 'workspace-agents' },
      { name: 'script:own', source: 'user-zsw' },
    ]);
    expect(await find('chain')).toMatchObject({ source: 'built-in' });
    expect(await find('script:chain')).toMatchObject({ dialect: 'module', inProject: true });
    expect((await lintWorkflow(at(file))).ok).toBe(true);
    expect(existsSync(at('ran'))).toBe(false);
  });

  test("a file named by path is the user's own only if it lies in their roots", async () => {
    const { at, find } = setUp({ '.zsw/workflows/own.js': MODULE, 'loose.js': MODULE });
    expect((await find(at('.zsw/workflows/own.js'))).inProject).toBe(false);
    expect((await find('../../loose.js')).inProject).toBe(true);
  });

  test('a script that cannot run is refused with its line', async () => {
    const { at, find } = setUp({ '.zsw/workflows/a.js': `${script('named')}\nawait import('fs')` });
    await expect(find('named')).rejects.toMatchObject({
      code: 'invalid_script',
      remedy: expect.stringContaining(`${at('.zsw/workflows/a.js')}:3:7: A script cannot import.`),
    });
  });

  test('meta may follow comments, in a file with CRLF that mentions module.exports', async () => {
    const meta = script('a', ", whenToUse: `Now`, phases: ['One', { title: 'Two', model: 'haiku' }], extra: -1");
    const text = `\uFEFF// About module.exports\n${meta}return 1`.replaceAll('\n', '\r\n');
    expect((await setUp({ '.zsw/workflows/a.js': text }).find('a')).meta).toEqual({
      name: 'a',
      description: 'd',
      whenToUse: 'Now',
      phases: [{ title: 'One' }, { title: 'Two', model: 'haiku' }],
      inputs: {},
    });
  });

  test('meta reads as JavaScript would read it', async () => {
    const { home, find } = setUp({});
    let count = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(fc.jsonValue({ maxDepth: 3 })), async (value) => {
        const json = JSON.stringify(value);
        const file = `repo/app/${count++}.js`;
        home.write({ [file]: script('a', `, inputs: { x: { type: 'list', default: ${json} } }`) });
        expect(JSON.stringify((await find(join(home.path, file))).meta.inputs.x.default)).toBe(json);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

test("a script's body runs as an async function, with its lines and columns kept", async () => {
  const text = `#!/usr/bin/env zsw\n/* export const meta */ ${script('a')}return await meta.name + ' export'`;
  const body = scriptBody(text);
  expect(body.split('\n').map((line) => line.length)).toEqual(text.split('\n').map((line) => line.length));
  expect(await new (async () => {}).constructor(body)()).toBe('a export');
});

describe('lint', () => {
  test.each([
    ['let a: string = 1', 'Unexpected token'],
    ["import fs from 'fs'", 'cannot import'],
    ['export default 1', 'only `meta`'],
    ['log(Date.now())', 'Date.now()'],
    ['log(new Date())', 'Date()'],
    ['log(Math.random())', 'Math.random()'],
    ["require('fs'); require('os')", '`require` does not exist'],
    ["await agnet('x')", '`agnet` does not exist'],
    ['await parallel(args.map((item) => agent(item)))', 'functions, not promises'],
  ])('%s is an error on its line', async (code, message) => {
    expect(await lint(`${script('a')}\n${code}`)).toMatchObject({
      ok: false,
      errors: [{ line: 3, message: expect.stringContaining(message), remedy: expect.stringMatching(/\w/) }],
    });
  });

  test.each([
    ['return 1', 1, 'no `meta`'],
    ["export const meta = {\nname: 'a' }", 1, 'description is missing'],
    ["export const meta = {\nname: 'a',\ndescription: 'a' + 'b' }", 3, 'other than a literal'],
    [script('a', ",\ninputs: { n: { type: 'number',\ndefault: 'x' } }"), 3, 'inputs.n.default is not a number'],
    [script('a', ",\ninputs: { 'a-b': {} }"), 2, 'camelCase'],
    [`${script('a')}log(${'('.repeat(50_000)})`, 2, 'stack'],
    [`${script('a')}log(args${'.a'.repeat(100_000)})`, 1, 'nested too deeply'],
    ["module.exports = { name: 'a', description: 'b' }", 1, 'does not export `run`'],
    ["exports.name = 'a'\nexports.description = ''\nexports.run = () => ''", 2, '`description` is empty'],
    ['module.exports = {\nrun( }', 2, 'Unexpected token'],
  ])('a faulty file is reported (%#)', async (text, line, message) => {
    expect((await lint(text)).errors).toMatchObject([{ line, message: expect.stringContaining(message) }]);
  });

  test('guarded names, strings and dates with a value are no errors; an unknown option is a warning', async () => {
    const report = await lint(`${script('a')}
      const { run: go = new Date(0) } = args, home = typeof process === 'undefined' ? 'Date.now()' : process.env.HOME
      try { await agent(home, { label: go, timeout: 5 }) } catch (error) { log(error) }`);
    expect(report).toMatchObject({ ok: true, warnings: [{ line: 4, message: expect.stringContaining('`timeout`') }] });
  });

  test('a module whose exports are computed passes with warnings', async () => {
    const report = await lint("const base = require('./base')\nmodule.exports = { ...base, name: 'a' }");
    expect(report).toMatchObject({ ok: true, warnings: [{}, {}] });
  });
});

describe('inputs', () => {
  const input = (type, rest?) => ({ type, description: '', required: false, ...rest });
  const inputs = {
    fileList: input('list', { required: true }),
    rounds: input('number', { default: 5, min: 0 }),
    quick: input('boolean'),
  };
  const resolve = (args) => resolveInputs({ name: 'w', inputs }, args);

  test.each([
    ['a, b,,', ['a', 'b']],
    ['["a,b", {"n": 1}]', ['a,b', { n: 1 }]],
    ['a, first\r\n\r\nb\n', ['a, first', 'b']],
    ['[id].tsx,[slug].tsx', ['[id].tsx', '[slug].tsx']],
  ])('%j is the list %j', (text, fileList) => {
    expect(resolve({ fileList: text })).toEqual({ fileList, rounds: 5 });
  });

  test('text becomes numbers and booleans, and a task is always let through', () => {
    const args = { task: 't', fileList: ['a'], rounds: '0', quick: 'false' };
    expect(resolve(args)).toEqual({ ...args, rounds: 0, quick: false });
  });

  test.each([
    [undefined, 'needs the input "fileList"'],
    [{ fileList: '[]' }, 'needs the input "fileList"'],
    [{ fileList: '["a", "b"' }, 'not a comma list or a JSON array'],
    [{ fileList: 'a', rounds: 'many' }, 'not a number'],
    [{ fileList: 'a', rounds: '-1' }, 'less than 0'],
    [{ fileList: 'a', round: 1 }, 'no input "round"'],
    [['a'], 'must be an object'],
  ])('%j is refused', (args, message) => {
    expect(() => resolve(args)).toThrow(message);
  });

  test('a workflow that declares no inputs gets its arguments as they are', () => {
    expect(resolveInputs({ name: 'w', inputs: {} }, 'free, text')).toBe('free, text');
  });
});
