// An export has a folder for each run. What is not named here comes from the run's own folder, and goes back there.
import { filesAt, statAt } from '../../git/disk.ts';
import { type GitPath, toGitPath } from '../../git/paths.ts';

export const LAYOUT = {
  record: 'run.json',
  output: 'output.md',
  patch: 'changes.patch',
  ignored: 'ignored',
  package: 'package',
  agents: 'agents',
} as const;

export const isOfRunFolder = (path: GitPath): boolean =>
  !Object.values<string>(LAYOUT).includes(path.split('/')[0] ?? '');

/** From the folder. A link could lead anywhere, so none is followed or listed. */
export async function plainFilesIn(folder: string): Promise<GitPath[]> {
  if (!statAt('', toGitPath(folder))?.isDirectory()) return [];
  const paths = await filesAt(folder, '.');
  return paths.filter((path) => statAt(folder, path)?.isFile()).map((path) => path.slice('./'.length));
}
