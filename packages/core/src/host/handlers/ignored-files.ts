import type { ignoredFileCalls } from '../../contract/index.ts';
import { displayPath } from '../../git/paths.ts';
import { resolveDirectory } from '../../system/project.ts';
import type { Handlers, Services } from '../services.ts';

export const ignoredFileHandlers = ({
  store,
  patches: { worktrees },
}: Services): Handlers<typeof ignoredFileCalls> => ({
  'ignored.list': ({ id }) => worktrees.ignored.list(id).map(({ path, size }) => ({ path: displayPath(path), size })),
  'ignored.read': ({ id, path, offset }) => worktrees.ignored.read(id, path, offset),
  'ignored.copy': ({ id, paths, directory }) =>
    worktrees.ignored.copyOut(id, directory ?? resolveDirectory(store.runs.get(id).project), paths),
});
