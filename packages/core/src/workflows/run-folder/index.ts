import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type WorkflowRun, ZswError } from '../../contract/index.ts';
import type { Store } from '../../store/index.ts';
import { isArtifactName } from '../../system/artifact-name.ts';
import { makeFolder } from '../../system/folders.ts';
import { entryAt, realPath } from '../../system/real-path.ts';

const FOLDERS = ['logs', 'artifacts', 'evidence', 'cache', 'results'];

/** A real path. */
export const runFolderOf = ({ paths }: Store, run: WorkflowRun): string =>
  run.package?.runFolder ?? realPath(paths.runDir(run.id));

/** The file ignores itself too, so git sees nothing here, and no file of the user's has to change. */
function hideFromGit(runFolder: string): void {
  if (!entryAt(join(runFolder, '.gitignore'))) writeFileSync(join(runFolder, '.gitignore'), '*\n');
}

/** Makes whatever is missing, so a run can be resumed after its folder was cleaned away. True if artifacts/ was. */
export function makeRunFolder(folder: string): boolean {
  const lacksArtifacts = !entryAt(join(folder, 'artifacts'));
  makeFolder(folder, 0o700);
  hideFromGit(folder);
  for (const name of FOLDERS) makeFolder(join(folder, name), 0o700);
  return lacksArtifacts;
}

/** Gives the file's path. Agents can write in parts of a run's folder, so no link there is ever followed. */
export function writeInto(runFolder: string, path: string, text: string): string {
  const file = join(runFolder, ...path.split('/'));
  if (realPath(dirname(file)) !== dirname(file)) {
    throw new ZswError(
      'write_failed',
      `${dirname(file)} has been replaced by a link.`,
      'Remove it, and resume the run.',
    );
  }
  mkdirSync(dirname(file), { recursive: true });
  hideFromGit(runFolder);
  rmSync(file, { force: true });
  writeFileSync(file, text, { flag: 'wx', mode: 0o600 });
  return file;
}

export function saveArtifact(runFolder: string, name: string, text: string): string {
  if (isArtifactName(name)) return writeInto(runFolder, `artifacts/${name}`, text);
  const remedy = 'Use a relative name such as "notes/plan.md".';
  throw new ZswError('invalid_input', `${JSON.stringify(name)} cannot be the name of an artifact.`, remedy);
}
