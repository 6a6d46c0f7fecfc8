import { dirname, relative, sep } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { locateCheckout } from '../git/checkout.ts';
import { toGitPath } from '../git/paths.ts';
import { findRepository } from '../system/project.ts';
import type { PatchRecords } from './records.ts';
import { readStart } from './worktrees/plan.ts';

/** Gives a run the patch that edits one file, without a worktree. False if no checkout has that file. */
export async function proposeEdit(
  records: PatchRecords,
  runId: string,
  file: string,
  edit: (bytes: Buffer) => Buffer,
  env: Environment,
): Promise<boolean> {
  const root = findRepository(dirname(file));
  if (!root) return false;
  const checkout = await locateCheckout(root, env);
  records.repositories.starting(checkout.commonDir);
  const repository = records.repository(checkout, env);
  const start = await readStart(repository, checkout);
  const { base } = start;
  const path = relative(root, file).replaceAll(sep, '/');
  const { text } = await repository.git(['ls-tree', '--full-tree', base.tree, '--', path]);
  const [mode, , id] = text.split(/\s/);
  if (!mode || !id) {
    records.repositories.started(checkout.commonDir);
    return false;
  }
  const [bytes] = await repository.readBlobs([id]);
  const entry = { mode, id: await repository.writeBlob(edit(bytes as Buffer)) };
  const tree = await repository.edit(base.tree, [[toGitPath(path), entry]]);
  records.create(runId, { ...start, project: checkout, subfolder: '' });
  await records.saveResult(runId, repository, { base, result: { head: base.head, tree } });
  return true;
}
