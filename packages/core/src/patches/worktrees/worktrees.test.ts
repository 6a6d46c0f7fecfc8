import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workshop } from '../test/workshop.ts';

test('a run starts from uncommitted work, and its patch holds only its own', async () => {
  const { sh, run, store } = workshop();
  sh('echo staged > s.txt; git add s.txt; echo four >> a.txt; echo loose > u.txt');
  const before = sh('git status --porcelain');
  const id = await run('test -z "$(git status --porcelain)"; cat s.txt u.txt a.txt > all.txt');
  expect(store.runs.get(id).patch).toMatchObject({ files: 1, added: 6, removed: 0, state: 'pending' });
  expect(sh('git status --porcelain')).toBe(before);
  expect(store.search.find('loose', { limit: 5 }).hits[0].run.id).toBe(id);
});

test('a later turn finds the commits and edits of an earlier one, at the same path', async () => {
  const { run, turn, sh, store, repo } = workshop();
  const id = await run(
    'pwd > where; git add .; git commit -qm mine; git switch -qc one; git branch -m two; echo x > b.txt',
  );
  await run('echo other > c.txt');
  await turn(id, (directory) => {
    expect(sh('cat where; git log -1 --format=%s; git status --porcelain', directory)).toBe(
      `${directory}\nmine\n A b.txt\n`,
    );
  });
  expect(existsSync(join(repo, 'b.txt'))).toBe(false);
  sh(`git apply ${store.runs.get(id).patch.file}`);
  expect(readFileSync(join(repo, 'b.txt'), 'utf8')).toBe('x\n');
});
