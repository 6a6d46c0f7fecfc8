import type { GitPath } from './paths.ts';

export const MODES = { absent: '000000', file: '100644', executable: '100755', link: '120000', submodule: '160000' };

export interface TreeEntry {
  mode: string;
  id: string;
}

export interface TreeChange {
  path: GitPath;
  before: TreeEntry;
  after: TreeEntry;
}

export const isRegular = ({ mode }: TreeEntry): boolean => mode === MODES.file || mode === MODES.executable;

/** Reads git's raw diff format, with `-z` and no renames. */
export const parseChanges = (output: Buffer): TreeChange[] =>
  [...output.toString('latin1').matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(
    ([, oldMode = '', newMode = '', oldId = '', newId = '', path = '']) => ({
      path,
      before: { mode: oldMode, id: oldId },
      after: { mode: newMode, id: newId },
    }),
  );

export const pathsOf = (changes: { path: GitPath }[]): GitPath[] => changes.map(({ path }) => path);

export const addedBy = (changes: TreeChange[]): GitPath[] =>
  pathsOf(changes.filter(({ before }) => before.mode === MODES.absent));

export const deletedBy = (changes: TreeChange[]): GitPath[] =>
  pathsOf(changes.filter(({ after }) => after.mode === MODES.absent));

/** Added or altered. */
export const writtenBy = (changes: TreeChange[]): GitPath[] =>
  pathsOf(changes.filter(({ after }) => after.mode !== MODES.absent));

export const involvesSubmodule = ({ before, after }: TreeChange): boolean =>
  before.mode === MODES.submodule || after.mode === MODES.submodule;
