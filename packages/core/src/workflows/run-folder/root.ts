import { resolve } from 'node:path';
import { Boundary } from '../../access/boundary.ts';
import { type Environment, ZswError } from '../../contract/index.ts';
import type { Store } from '../../store/index.ts';
import { readProjectSettings } from '../../store/project-settings.ts';
import { realPath } from '../../system/real-path.ts';
import type { WorkflowDependencies } from '../dependencies.ts';

/** The real path of the folder that holds a folder for each run of a package in this project. */
export function runsFolderOf({ paths }: Store, project: string): string {
  const { artifactRoot } = readProjectSettings(project, paths.settings);
  return realPath(artifactRoot ? resolve(project, artifactRoot) : paths.runDir(''));
}

export async function requireUsableRoot(
  { store, trust }: WorkflowDependencies,
  project: string,
  env: Environment,
): Promise<string> {
  const root = runsFolderOf(store, project);
  if (root === realPath(store.paths.runDir(''))) return root;
  const place = await new Boundary(realPath(project), env, {
    paths: store.paths,
    workspace: null,
    settings: 'protected',
  }).placeToWrite(root);
  // A repository could otherwise have files put where the user's own agents and skills are read from.
  if (place === 'outside') trust.require(project, `The artifactRoot ${root}`);
  else if (place !== 'ordinary') {
    const message = `The artifactRoot ${root} is in a protected folder, where hooks and agents' commands cannot write.`;
    throw new ZswError('invalid_settings', message, 'Choose another in .zsw/config.json, such as "runs".');
  }
  return root;
}
