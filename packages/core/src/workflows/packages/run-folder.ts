import { join, resolve } from 'node:path';
import { Boundary } from '../../access/boundary.ts';
import { entryAt, realPath } from '../../access/real-path.ts';
import { type Environment, type TranscriptItem, ZswError } from '../../contract/index.ts';
import type { Store } from '../../store/index.ts';
import { readProjectSettings } from '../../store/project-settings.ts';
import { makeFolder } from '../../system/folders.ts';
import { hideFromGit, writeInto } from '../artifacts.ts';
import type { WorkflowDependencies } from '../dependencies.ts';

const FOLDERS = ['logs', 'artifacts', 'evidence', 'cache', 'results'];
const MAX_LOG_LENGTH = 8_000_000;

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
  const place = await new Boundary(project, env, store.paths).placeToWrite(root);
  // A repository could otherwise have files put where the user's own agents and skills are read from.
  if (place === 'outside') trust.require(project, `The artifactRoot ${root}`);
  else if (place !== 'ordinary') {
    const message = `The artifactRoot ${root} is in a protected folder, where hooks and agents' commands cannot write.`;
    throw new ZswError('invalid_settings', message, 'Choose another in .zsw/config.json, such as "runs".');
  }
  return root;
}

/** Makes whatever is missing, so a run can be resumed after its folder was cleaned away. True if artifacts/ was. */
export function makeRunFolder(folder: string): boolean {
  const lacksArtifacts = !entryAt(join(folder, 'artifacts'));
  makeFolder(folder, 0o700);
  hideFromGit(folder);
  for (const name of FOLDERS) makeFolder(join(folder, name), 0o700);
  return lacksArtifacts;
}

function lineOf(item: TranscriptItem): string {
  const text = item.type === 'tool' ? `$ ${item.subject}\n${item.text}` : item.text;
  return `[${new Date(item.at).toISOString()}] ${text.trimEnd()}\n`;
}

/** The whole log, or the end of a very long one. */
function logOf({ logs }: Store, id: string): string {
  let text = '';
  let before: number | undefined;
  do {
    if (text.length > MAX_LOG_LENGTH) return `The earlier lines are left out: zsw logs --id ${id}\n${text}`;
    const { items, earlier } = logs.page(id, before);
    text = items.map(lineOf).join('') + text;
    before = earlier ?? undefined;
  } while (before !== undefined);
  return text;
}

/** The run's log and report, for those who have only the folder. */
export function writeResults(store: Store, id: string, folder: string, report: string, result: unknown) {
  writeInto(folder, 'logs/run.log', logOf(store, id));
  writeInto(folder, 'results/report.md', report);
  writeInto(folder, 'results/result.json', `${JSON.stringify(result ?? null, null, 2)}\n`);
}
