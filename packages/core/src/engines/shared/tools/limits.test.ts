import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkDenials, doubtsAbout, toolPolicy } from './limits.ts';

const TOOLS = ['read', 'grep', 'find', 'ls', 'edit', 'write', 'bash', 'mcp__my_db__query', 'mcp__my_dbx__query'];
const without = (...names) => TOOLS.filter((tool) => !names.includes(tool));

test.each([
  [null, [], TOOLS],
  [[], [], []],
  [['*'], ['Write'], without('write')],
  [[' READ ', 'Glob', 'LS', 'MultiEdit', 'WebFetch(domain:example.com)', 'Task'], [], ['read', 'find', 'ls', 'edit']],
  [['list', 'patch', 'shell'], [], ['ls', 'edit', 'bash']],
  [['Read(**)', 'Bash(git *)'], [], ['read', 'bash']],
  [['mcp__my-db'], [], ['mcp__my_db__query']],
  [['mcp__*'], ['mcp__my-db__*'], ['mcp__my_dbx__query']],
  [['mcp__my_db__query(select)'], [], []],
  [null, ['Bash(*)', 'mcp__my_db__query(drop)'], without('bash', 'mcp__my_db__query')],
  [['Bash'], ['bash'], []],
])('allowing %j and denying %j leaves %j', (allow, deny, expected) => {
  expect(TOOLS.filter(toolPolicy({ allow, deny }).permits)).toEqual(expected);
});

test.each(['Edit(docs/**)', 'Read(./.env)', 'Bash(git'])('refuses the limit %s rather than guess', (limit) => {
  const refusal = expect.objectContaining({ code: 'tool_not_supported', message: expect.stringContaining(limit) });
  expect(() => toolPolicy({ allow: [limit], deny: [] })).toThrow(refusal);
  expect(() => toolPolicy({ allow: null, deny: [limit] })).toThrow(refusal);
});

test.each([
  ['git', true],
  ['git commit -m "a; b" && npm test 2>&1', true],
  ["git  log --format='$x' | git stripspace >/dev/null", true],
  ['gitk', false],
  ['npm test --watch', false],
  ['git status; rm x', false],
  ['git status\nrm x', false],
  ['git status & rm x', false],
  ['git log "$(rm x)"', false],
  ['git log `rm x`', false],
  ['git log > file', false],
  ['git log <(rm x)', false],
  ["git log #'\nrm x #'", false],
  ['GIT_PAGER=rm git log', false],
  ["'git x/../rm' y", false],
])('within Bash(git:*) and Bash(npm test), %j may run: %s', (command, allowed) => {
  const policy = toolPolicy({ allow: ['Bash(git:*)', 'Bash(npm test)'], deny: [] });
  expect(policy.refuseCommand(command) === null).toBe(allowed);
});

test.each([
  ['git status && ls *.ts', true],
  ['git pushover', true],
  ['git push', false],
  ['ls; /usr/bin/git -C . pu"sh" origin', false],
  ["sh -c 'git push'", false],
  ['git $VERB', false],
  ['git pus?', false],
])('with Bash(git push *) denied, %j may run: %s', (command, allowed) => {
  expect(toolPolicy({ allow: null, deny: ['Bash(git push *)'] }).refuseCommand(command) === null).toBe(allowed);
});

test('a whole Bash beside a scoped one is unrestricted', () => {
  expect(toolPolicy({ allow: ['Bash(git *)', 'Bash'], deny: [] }).refuseCommand('echo $(date)')).toBeNull();
});

test('bash runs no other program in a line that the limits accept', async () => {
  const policy = toolPolicy({ allow: ['Bash(good *)'], deny: [] });
  const pieces = fc.constantFrom('good ', 'bad', ' ', ';', '&', '|', '\n', "'", '"', '\\', '#', '$(', ')', '`', '2>&1');
  const lines = await fc.sample(fc.array(pieces, { maxLength: 7 }), { seed: 1, numRuns: 3000 });
  const accepted = lines
    .map((line) => `good ${line.join('')}`)
    .filter((line) => line.includes('bad') && policy.refuseCommand(line) === null);
  const script = 'good() { :; }; bad() { echo ran >&3; }; exec 3>&1; for line; do (eval "$line"; wait); done; bad';

  expect(accepted.length).toBeGreaterThan(50);
  expect(execFileSync('bash', ['-c', script, 'bash', ...accepted], { encoding: 'utf8', stdio: 'pipe' })).toBe('ran\n');
});

test.each(['Bsah', 'Wrtie', 'bahs(rm:*)', 'mcp_db'])('a denial of %s, which would do nothing, is refused', (name) => {
  expect(() => checkDenials(['Read', name])).toThrow(`no tool named "${name}"`);
});

test("a denial may name any engine's tool, an MCP server or a pattern", () => {
  expect(() => checkDenials(['BASH(rm:*)', 'apply_patch', 'WebFetch', 'task', 'mcp__db', 'deploy*'])).not.toThrow();
});

test("a denial of a server that is none of the agent's plugins is doubted", () => {
  const deny = ['mcp__Front_Desk', 'mcp__front-desk__erase', 'mcp__*__erase', 'mcp__frnt-desk__erase', 'mcp__frnt'];
  expect(doubtsAbout(deny, ['front-desk']).map((text) => text.split('"')[1])).toEqual(deny.slice(3));
  expect(doubtsAbout([...deny, 'Bsah'], [])).toEqual([expect.stringContaining('Bsah')]);
});
