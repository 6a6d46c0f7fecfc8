import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedHost } from '../support/shared-host.ts';

const { hostedWorld } = sharedHost();

const agent = (frontmatter, body = 'Be brief.') => `---\n${frontmatter}\n---\n${body}\n`;

test('a file with invalid YAML and CRLF gives pi its instructions, model and tools', async () => {
  const text = agent(
    'description: Use when: tests fail\ntools: Read, Grep, WebFetch\nmodel: mock/m2',
    'Speak in haiku.',
  );
  const world = await hostedWorld({ files: { '.claude/agents/doctor.md': text.replaceAll('\n', '\r\n') } });

  expect((await world.zsw(['agents'])).json).toContainEqual(
    expect.objectContaining({ name: 'doctor', source: 'project-claude', tools: ['Read', 'Grep', 'WebFetch'] }),
  );
  await world.run('«call write {"path":"a.txt","content":"a"}»', { agent: 'doctor' });
  const [request] = world.model.requests;
  expect(request).toMatchObject({ model: 'm2', tools: ['read', 'grep'] });
  expect(request.messages[0].text).toContain('Speak in haiku.');
  expect(existsSync(join(world.repo, 'a.txt'))).toBe(false);
});

test("OpenCode's permissions and step limit hold on pi", async () => {
  const text = agent('steps: 3\npermission:\n  edit: deny\n  bash:\n    "*": deny\n    "git log *": allow');
  const world = await hostedWorld({ files: { '.opencode/agent/audit.md': text } });

  const run = await world.run('«run git log --format=%s» «run touch a.txt» «run git log» «run git log»', {
    agent: 'audit',
  });
  expect(run.failure).toMatchObject({ code: 'max_turns' });
  expect(world.model.requests).toHaveLength(3);
  expect(world.model.requests[0].tools.toSorted()).toEqual(['bash', 'find', 'grep', 'ls', 'read']);
  expect(world.model.requests[1].messages.at(-1).text).toContain('Start');
  expect(existsSync(join(world.repo, 'a.txt'))).toBe(false);
});

test('a read-only role stays read-only in a run with full access', async () => {
  const world = await hostedWorld();
  expect(await world.run('«say ok»', { agent: 'Explore', access: 'full' })).toMatchObject({
    agent: 'explorer',
    access: 'read-only',
  });
});

test("an agent can read the skills that it is offered, even among an engine's private files", async () => {
  const world = await hostedWorld({ files: { '.zsw/agents/dba.md': agent('skills: sql') } });
  world.home.write({ '.pi/agent/skills/sql/SKILL.md': agent('description: Writes queries', 'Always use a LIMIT.') });
  const path = join(world.home.path, '.pi/agent/skills/sql/SKILL.md');

  const run = await world.run(`«call read ${JSON.stringify({ path })}»`, { agent: 'dba' });
  expect(world.model.requests[0].messages[0].text).toContain(`- sql (${path}) Writes queries`);
  expect(run.output).toContain('Always use a LIMIT.');
});

test('a file that cannot be used starts nothing, and says why', async () => {
  const world = await hostedWorld({ files: { '.pi/agents/coder.md': agent('tools: read\ntools: bash') } });
  const { code, stderr } = await world.zsw(['start', '--agent', 'coder', '--task', 'Go']);
  expect(code).toBe(1);
  expect(stderr).toContain('.pi/agents/coder.md');
  expect(stderr).toContain('"tools" more than once');
  expect((await world.call('runs.list', {})).runs).toEqual([]);
});
