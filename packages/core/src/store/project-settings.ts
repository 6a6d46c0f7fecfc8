import { join } from 'node:path';
import { ProjectSettings } from '../contract/index.ts';
import { checkSettings, readSettingsJson } from './json-file.ts';

/** Its commands may run only once the user has trusted them. */
export function readProjectSettings(project: string, userSettingsFile: string): ProjectSettings {
  const file = join(project, '.zsw', 'config.json');
  // For work in the home folder, that path is the user's own settings.
  return checkSettings(ProjectSettings, file === userSettingsFile ? {} : readSettingsJson(file), file);
}
