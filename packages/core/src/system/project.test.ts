import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { findRepository } from './project.ts';

test('a checkout and a worktree are repositories, and an empty .git folder is not', () => {
  const home = createHome();
  onTestFinished(home.remove);
  const repo = home.createRepo();
  const worktree = join(home.path, 'worktree');
  home.git(repo, 'worktree', 'add', '--detach', worktree);
  for (const folder of [home.path, join(repo, 'sub')]) mkdirSync(join(folder, '.git'), { recursive: true });

  expect([join(repo, 'sub'), worktree, home.path].map(findRepository)).toEqual([repo, worktree, null]);
});
