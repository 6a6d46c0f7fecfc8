import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ProjectSettings, ZswError } from '../contract/index.ts';
import { checkSettings, readSettingsJson } from './json-file.ts';

const fileOf = (project: string): string => join(project, '.zsw', 'config.json');

/** Its commands may run only once the user has trusted them. */
export function readProjectSettings(project: string, userSettingsFile: string): ProjectSettings {
  const file = fileOf(project);
  // For work in the home folder, that path is the user's own settings.
  return checkSettings(ProjectSettings, file === userSettingsFile ? {} : readSettingsJson(file), file);
}

/** Replaces the given keys, and gives the file's path. */
export function updateProjectSettings(project: string, userSettingsFile: string, changes: object): string {
  const file = fileOf(project);
  // A link in a repository that someone else wrote could lead anywhere.
  const isLink = [dirname(file), file].some((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  if (isLink || file === userSettingsFile) {
    const message = `${file} is ${isLink ? 'behind a link' : 'the file of your own settings'}, so zsw leaves it alone.`;
    throw new ZswError('invalid_input', message, 'Edit it yourself.');
  }
  const updated = { ...Object(readSettingsJson(file)), ...changes };
  checkSettings(ProjectSettings, updated, file);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(updated, null, 2)}\n`);
  return file;
}
