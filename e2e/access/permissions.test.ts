import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Permissions } from '../../packages/core/src/store/permissions.ts';
import { accessWorld } from './fixture.ts';

/** Whether an attempt goes ahead unasked. If it asks, it is denied. */
async function isUnasked(run, attempt) {
  const asked = await Promise.race([attempt.then(() => false), run.asked()]);
  if (asked) run.answer('deny');
  await attempt;
  return !asked;
}

test('a prefix covers later commands and those that wait, until it is taken back', async () => {
  const { approvals, repo, store, newRun } = accessWorld();
  const [run, other] = [newRun(), newRun()];
  const outside = (who, command) => who.guard.prepareCommand(command, 'It needs Docker');
  const launches = [outside(run, 'docker compose up -d'), outside(other, 'docker compose ps')];
  expect((await run.asked()).prefix).toBe('docker compose');

  const allow = (scope, prefix) => approvals.answer(run.id, undefined, { decision: 'allow', scope, prefix });
  expect(() => allow('once', 'docker compose')).toThrow('for a yes that lasts');
  expect(() => allow('project', 'docker ps')).toThrow('does not cover this request');
  allow('project', 'docker compose');
  for (const launch of await Promise.all(launches)) expect(launch).not.toHaveProperty('refused');
  expect(store.logs.page(run.id).items.at(-1).text).toBe(
    'Allowed commands that start with: docker compose (always for this project)',
  );
  expect(await isUnasked(run, outside(run, 'docker compose down'))).toBe(true);
  expect(await isUnasked(run, outside(run, 'docker compose down; ls'))).toBe(false);

  const [{ id }] = approvals.standing.list(repo);
  expect(approvals.standing.revoke(repo, id)).toEqual({ id, kind: 'prefix', subject: 'docker compose', run: null });
  expect(() => approvals.standing.revoke(repo, id)).toThrow('has no standing permission');
  expect(await isUnasked(run, outside(run, 'docker compose down'))).toBe(false);
});

test('a folder covers what is below it, but not protected paths or credentials that it does not name', async () => {
  const { approvals, home, newRun } = accessWorld();
  const run = newRun();
  const use = (action, path) => run.guard.checkTool({ action, path: join(home.path, path) });
  const allow = (folder) => approvals.answer(run.id, undefined, { decision: 'allow', scope: 'run', folder });

  void use('write', 'notes/a.md');
  expect((await run.asked()).folder).toBe(join(home.path, 'notes'));
  expect(() => allow(join(home.path, 'note'))).toThrow('does not cover');
  allow(home.path);
  expect(await isUnasked(run, use('write', 'other/deep/b.md'))).toBe(true);
  for (const path of ['.bashrc', '.aws/config', '.SSH/config', '.local/bin/ls', 'x/.git/config', 'project/.claude/a'])
    expect([path, await isUnasked(run, use('write', path))]).toEqual([path, false]);

  void use('read', '.aws/config');
  await run.asked();
  expect(() => allow(home.path)).toThrow('does not cover');
  allow(join(home.path, '.aws'));
  expect(await isUnasked(run, use('read', '.aws/sso/cache'))).toBe(true);
  expect(await isUnasked(run, use('write', '.aws/config'))).toBe(false);
  expect(approvals.writableFolders(run.id)).toEqual([home.path]);
  expect(approvals.writableFolders(newRun().id)).toEqual([]);
});

test('what zsw 2.3 stored is listed and still holds, and revoking trust takes all of it back', async () => {
  const { approvals, repo, store, trust, newRun } = accessWorld();
  const run = newRun();
  const permissions = new Permissions(store.database);
  permissions.grant(repo, 'any command of a workspace run, while no sandbox is available');
  permissions.grant(repo, 'command: echo a: b');
  permissions.grant(run.id, 'write: /elsewhere/file');
  expect(approvals.standing.list(repo)).toMatchObject([
    { kind: 'any-command', subject: 'workspace', run: null },
    { kind: 'command', subject: 'echo a: b' },
    { kind: 'write', subject: '/elsewhere/file', run: { id: run.id } },
  ]);
  expect(await isUnasked(run, run.guard.prepareCommand('echo a: b', 'why'))).toBe(true);
  expect(await isUnasked(run, run.guard.prepareCommand('echo a: b c', 'why'))).toBe(false);
  expect(await isUnasked(run, run.guard.checkTool({ action: 'write', path: '/elsewhere/file' }))).toBe(true);

  trust.revoke(repo);
  expect(approvals.standing.list(repo)).toEqual([]);
});
