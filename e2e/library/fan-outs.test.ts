import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { answer, builtInWorlds, FAILS, sectionsOf, shell, write } from './built-in-world.ts';

const builtInWorld = builtInWorlds();

describe('chain', () => {
  test('hands each reply on whole, and only its middle step may edit', async () => {
    const analysis = `${'Long analysis. '.repeat(3000)}The end.`;
    const world = await builtInWorld((prompt) => {
      if (prompt.startsWith('Analyze')) return analysis;
      return prompt.startsWith('Carry out') ? [write('a.txt', 'a'), 'Wrote a.txt'] : shell('git status --short');
    });
    const run = await world.runWorkflow('chain', { task: 'Add a file' });

    expect(run).toMatchObject({ status: 'closed', structured: { final: expect.stringContaining('?? a.txt') } });
    expect(run.children.map(({ phase, access }) => `${phase} ${access}`)).toEqual([
      'analyze read-only',
      'transform workspace',
      'synthesize read-only',
    ]);
    for (const text of ['Add a file', analysis, 'Wrote a.txt']) expect(world.prompts[2]).toContain(text);
    expect(run.output).toMatch(/^# zsw · chain\n/);
  });

  test('stops at a failure, and keeps what came before', async () => {
    const world = await builtInWorld((prompt) => (prompt.startsWith('Analyze') ? 'My analysis' : FAILS));
    const run = await world.runWorkflow('chain', { task: 'Go' });
    expect(run).toMatchObject({ status: 'error', failure: { message: 'The transform step failed.' } });
    expect(run.output).toContain('My analysis');
    expect(world.prompts).toHaveLength(2);
  });
});

describe('parallel', () => {
  test('goes on without a failed perspective, names it, and exits 3', async () => {
    const world = await builtInWorld((prompt) => (/only: cost/.test(prompt) ? FAILS : 'Fine'));
    const { code, json } = await world.zsw(['run', 'parallel', '--task', 'The cart', '--perspectives', 'speed,cost']);
    expect(code).toBe(3);
    expect(json.result.sections.map(({ title }) => title)).toEqual(['speed', 'cost']);
    expect(world.prompts[2]).toMatch(/The cart.*speed\s+Fine.*cost\s+This agent failed/s);
  });

  test('fails when every perspective does', async () => {
    const world = await builtInWorld(() => FAILS);
    expect(await world.runWorkflow('parallel', { task: 'Go' })).toMatchObject({
      status: 'error',
      agents: { total: 3, failed: 3 },
    });
  });
});

describe('scatter-gather', () => {
  const playParts = (names, work) => (prompt) => {
    if (prompt.startsWith('Split')) return answer({ subtasks: names.map((name) => ({ name, description: 'Do it' })) });
    const part = /## Your part: (\w+)/.exec(prompt)?.[1];
    return part ? work(part) : 'All done';
  };

  test('runs every part in a worktree, and merges them over uncommitted work', async () => {
    const names = ['a', 'b', 'c', 'd', 'e'];
    const world = await builtInWorld(playParts(names, (name) => write(`${name}.txt`, name)));
    writeFileSync(join(world.repo, 'README.md'), 'Mine');
    const run = await world.runWorkflow('scatter-gather', { task: 'Go' });

    expect(run.status).toBe('closed');
    expect(run.children.filter(({ isolated }) => isolated)).toHaveLength(5);
    expect(names.map((name) => world.read(`${name}.txt`))).toEqual(names);
    expect(world.read('README.md')).toBe('Mine');
  });

  test('does a conflicting part again on the merged files, which a rerun then leaves as they are', async () => {
    const world = await builtInWorld(playParts(['a', 'b'], (name) => shell(`echo ${name} >> README.md`)));
    const run = await world.runWorkflow('scatter-gather', { task: 'Go', subtaskCount: '2' });
    expect(world.prompts[0]).toContain('into 2 parts');
    expect(run.status).toBe('closed');
    expect(world.read('README.md')).toBe('# Project\na\nb\n');
    const patchStates = ({ children }) => children.flatMap(({ patch }) => patch?.state ?? []).sort();
    expect(patchStates(run)).toEqual(['applied', 'applied', 'discarded']);

    const rerun = ({ id }) => world.runWorkflow('scatter-gather', { task: 'Go', subtaskCount: 2 }, { from: id });
    const third = await rerun(await rerun(run));
    expect(third).toMatchObject({ status: 'closed', agents: { total: 5, reused: 5 } });
    expect(patchStates(third)).toEqual(patchStates(run));
    expect(world.read('README.md')).toBe('# Project\na\nb\n');

    world.home.git(world.repo, 'checkout', '.');
    expect((await rerun(third)).agents.reused).toBe(5);
    expect(world.read('README.md')).toBe('# Project\na\nb\n');
  });

  test('leaves one patch, and the checkout alone, when the whole run has a worktree', async () => {
    const world = await builtInWorld(playParts(['a', 'b'], (name) => shell(`echo ${name} >> README.md`)));
    const { id } = await world.runWorkflow('scatter-gather', { task: 'Go' }, { worktree: true });
    expect(world.read('README.md')).toBe('# Project\n');
    await world.zsw(['apply', '--id', id]);
    expect(world.read('README.md')).toBe('# Project\na\nb\n');
  });

  test('fails, naming the patch, when a part cannot be merged', async () => {
    let calls = 0;
    const world = await builtInWorld(playParts(['a', 'b'], (name) => (++calls > 2 ? FAILS : write('README.md', name))));
    const run = await world.runWorkflow('scatter-gather', { task: 'Go' });
    const { id } = run.children.find(({ slug }) => slug === 'b');
    expect(run).toMatchObject({ status: 'error', failure: { message: 'These parts could not be merged: b.' } });
    expect(sectionsOf(run).b).toContain(`(conflict: README.md). See zsw diff --id ${id}`);
    expect(world.read('README.md')).toBe('a');
  });

  test('takes turns outside a repository', async () => {
    const world = await builtInWorld(playParts(['a', 'b'], (name) => shell(`echo ${name} >> log`)));
    world.home.write({ 'plain/log': '' });
    const cwd = join(world.home.path, 'plain');
    const { children } = await world.runWorkflow('scatter-gather', { task: 'Go' }, { cwd });
    expect(children[2].startedAt).toBeGreaterThanOrEqual(children[1].endedAt);
    expect(readFileSync(join(cwd, 'log'), 'utf8')).toBe('a\nb\n');
  });
});

describe('map-reduce', () => {
  const itemOf = (prompt) => /## Your item\n\n(.*)/.exec(prompt)?.[1];

  test("merges its editors' patches, conflicting or not, names a failed item, and resumes with that alone", async () => {
    let mended = false;
    const world = await builtInWorld((prompt) => {
      const item = itemOf(prompt);
      if (item === 'bad' && !mended) return FAILS;
      return item ? shell(`echo ${item} | tee ${item}.txt >> README.md`) : 'Summary';
    });
    const run = await world.runWorkflow('map-reduce', { operation: 'Note it', items: 'a,bad,c' });
    expect(run).toMatchObject({ status: 'closed', agents: { failed: 1 }, structured: { final: 'Summary' } });
    expect(['README.md', 'a.txt', 'c.txt'].map(world.read)).toEqual(['# Project\na\nc\n', 'a\n', 'c\n']);
    expect(run.children.filter(({ patch }) => patch?.state === 'pending')).toEqual([]);
    expect(world.prompts.at(-1)).toMatch(/Item: bad\s+This agent failed/);

    mended = true;
    world.prompts.length = 0;
    expect(await world.resume(run.id)).toMatchObject({ status: 'closed', failure: null });
    expect(new Set(world.prompts.flatMap((prompt) => itemOf(prompt) ?? []))).toEqual(new Set(['bad']));
    expect(world.read('README.md')).toBe('# Project\na\nc\nbad\n');
  });

  test('reduces long results in stages, and loses none', async () => {
    const items = ['1', '2', '3', '4', '5', '6'];
    const world = await builtInWorld((prompt) => {
      const item = itemOf(prompt);
      if (item) return `<${item}a>${'.'.repeat(item === '3' ? 2500 : 600)}<${item}z>`;
      return (prompt.match(/<\d\w>/g) ?? []).join('').padEnd(200, '.');
    });
    const run = await world.runWorkflow('map-reduce', { operation: 'Read', items, readOnly: true, reduceChars: 1000 });

    expect(run.structured.final.replaceAll('.', '')).toBe(items.map((item) => `<${item}a><${item}z>`).join(''));
    expect(run.children.map(({ slug }) => slug)).toContain('reduce 2.1');
    expect(run.children.filter(({ isolated, access }) => isolated || access !== 'read-only')).toEqual([]);
    expect(Math.max(...world.prompts.map(({ length }) => length))).toBeLessThan(1500);
  });

  test('stops when the summaries are no shorter, and keeps the results', async () => {
    const world = await builtInWorld(() => 'x'.repeat(900));
    const run = await world.runWorkflow('map-reduce', {
      operation: 'Read',
      items: 'a,b',
      readOnly: true,
      reduceChars: 1000,
    });
    expect(run.failure.message).toContain('did not shorten');
    expect(Object.keys(sectionsOf(run))).toEqual(['a', 'b']);
  });
});

test('cross-check confirms a claim only by a majority of all its voters', async () => {
  const votes = {
    True: ['holds', 'holds', 'refuted'],
    False: ['refuted', 'unsure', 'refuted'],
    Unchecked: ['holds', FAILS, FAILS],
  };
  const world = await builtInWorld((prompt) => {
    const angle = /this angle: (\w+)/.exec(prompt)?.[1];
    const claims = angle === 'code' ? ['True', 'False'] : ['true', 'Unchecked'];
    if (angle) return answer({ claims: claims.map((claim) => ({ claim, sources: [`${angle}.md:1`] })) });
    const verdict = votes[/## Claim\n\n(\w+)/.exec(prompt)?.[1]]?.pop();
    if (!verdict) return 'The answer';
    return verdict === FAILS ? FAILS : answer({ verdict, reason: 'I looked', sources: ['other.md:2'] });
  });
  const run = await world.runWorkflow('cross-check', { task: 'Is it so?', angles: 'code,docs' });

  expect(run).toMatchObject({ status: 'closed', agents: { total: 12, failed: 2 } });
  expect(run.structured.claims).toMatchObject([
    { claim: 'True', verdict: 'confirmed', sources: ['code.md:1', 'docs.md:1'] },
    { claim: 'False', verdict: 'refuted' },
    { claim: 'Unchecked', verdict: 'unsettled' },
  ]);
  expect(run.output).toContain('## Confirmed\n\n- C1: True (code.md:1; docs.md:1)');
  expect(world.prompts.filter((prompt) => prompt.includes('I looked'))).toEqual([world.prompts.at(-1)]);
});

test('every built-in workflow finishes a dry run', async () => {
  const world = await builtInWorld(() => FAILS);
  for (const { name, inputs } of await world.call('library.workflows', { cwd: world.repo })) {
    const args = Object.fromEntries(Object.keys(inputs).flatMap((key) => (inputs[key].required ? [[key, 'a']] : [])));
    const { structured } = await world.runWorkflow(name, args, { dryRun: true });
    expect(structured.final, name).toMatch(/\w/);
  }
  expect(world.prompts).toEqual([]);
});
