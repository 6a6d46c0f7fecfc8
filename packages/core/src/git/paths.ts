/**
 * A path from the top of a checkout, with one character for each byte.
 * Git and Linux allow names that are not UTF-8, which an ordinary string would corrupt.
 */
export type GitPath = string;

export const toGitPath = (text: string): GitPath => Buffer.from(text).toString('latin1');
export const displayPath = (path: GitPath): string => Buffer.from(path, 'latin1').toString();
/** Only such a path can be a program's argument. */
export const isUnicode = (path: GitPath): boolean => toGitPath(displayPath(path)) === path;
export const onDisk = (root: string, path: GitPath): Buffer => Buffer.from(`${toGitPath(root)}/${path}`, 'latin1');

/** Reads and writes the NUL-terminated lists of git's `-z`. */
export const splitFields = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1);
export const joinFields = (fields: string[]): Buffer =>
  Buffer.from(fields.map((field) => `${field}\0`).join(''), 'latin1');

/** With its closing slash, or empty at the top. */
export const folderOf = (path: GitPath): GitPath => path.slice(0, path.lastIndexOf('/') + 1);

/** The folders above a path, outermost first. */
export const foldersAbove = (path: GitPath): GitPath[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

export const isWithin = (path: GitPath, places: ReadonlySet<GitPath>): boolean =>
  places.has(path) || foldersAbove(path).some((folder) => places.has(folder));
