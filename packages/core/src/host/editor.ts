import { delimiter, isAbsolute } from 'node:path';
import { type Environment, ZswError } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import { expand } from '../system/home.ts';
import { findProgram, pathOutsideProject } from '../system/search-path.ts';

/** Those with a window of their own. $EDITOR is of no use here: it mostly names one that needs a terminal. */
const EDITORS = ['code', 'cursor', 'codium', 'zed', 'subl', 'idea', 'kate', 'gnome-text-editor', 'gedit'];

/** On macOS an editor's command stays inside its bundle until the user links it. */
const MAC_FOLDERS = [
  '/Applications/Visual Studio Code.app/Contents/Resources/app/bin',
  '/Applications/Cursor.app/Contents/Resources/app/bin',
  '/Applications/Sublime Text.app/Contents/SharedSupport/bin',
];

/** The command that opens `path` in the editor that the settings name, or else in the first that is installed. */
export function editorCommand({ settings, runs }: Store, path: string, env: Environment) {
  // An agent may have left a program named `code` in any project that is on PATH.
  const outsideProjects = runs
    .recentProjects()
    .reduce((PATH, project) => pathOutsideProject({ ...env, PATH }, project), pathOutsideProject(env));
  const PATH = [outsideProjects, ...MAC_FOLDERS].join(delimiter);
  const [chosen, ...args] = settings.read().editor ?? [];
  const file = (chosen ? [expand(chosen, env)] : EDITORS)
    .map((name) => (isAbsolute(name) ? name : findProgram(name, { PATH }, [])))
    .find(Boolean);
  if (file) return { file, args: [...args, path], PATH: outsideProjects };
  throw new ZswError(
    'app_unavailable',
    chosen ? `The editor ${chosen} is not on PATH.` : 'No editor was found on PATH.',
    'Name yours in config.json, as in "editor": ["code", "--reuse-window"].',
  );
}
