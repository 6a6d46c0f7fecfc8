import { delimiter } from 'node:path';
import { type OpenedServers, openedServersOf } from '../agents/index.ts';
import { type Environment, type Run, ZswError } from '../contract/index.ts';
import type { Shell } from '../patches/index.ts';
import { shellWord } from '../system/command-line.ts';
import type { PreviewDependencies } from './dependencies.ts';

const CORRECT_DEV = 'Correct `dev` in .zsw/config.json, or what it reports, then try again.';
const SET_DEV = 'Set `dev` in .zsw/config.json, or have the agent start a server and leave it running.';

/** How to start a server for a run as it is now. */
export interface Recipe {
  /** Differs once the run's files or the command have changed. */
  version: string;
  /** For when the server does not come up. */
  remedy: string;
  /** Does `work` where the server is to run, and clears that place away afterwards. */
  within(shell: Shell, work: (command: string, cwd: string) => Promise<void>): Promise<void>;
}

/** One line that starts an agent's servers again, with the files at `newRoot`. */
function replay({ root, servers }: OpenedServers, newRoot: string): string {
  const moved = (text: string): string => shellWord(text.replaceAll(root, () => newRoot));
  const lines = servers.map(({ folder, variables, programFolders, args }) => {
    const assignments = Object.entries(variables).map(([name, value]) => `${name}=${moved(value)}`);
    const path = programFolders.length > 0 ? [`PATH=${[...programFolders.map(moved), '"$PATH"'].join(delimiter)}`] : [];
    return `cd ${moved(folder)} && ${[...assignments, ...path, ...args.map(moved)].join(' ')}`;
  });
  return [...lines.map((line) => (lines.length > 1 ? `${line} &` : line)), ...(lines.length > 1 ? ['wait'] : [])].join(
    ' ',
  );
}

export const hasRecipe = ({ store, patches }: PreviewDependencies, run: Run): boolean =>
  Boolean(patches.commands.settingsOf(run.project).dev || openedServersOf(store.runs, run.id));

/** The project's `dev`, or else what the agent had started. Throws if there is neither, or `dev` is not trusted. */
export async function recipeFor(dependencies: PreviewDependencies, run: Run, env: Environment): Promise<Recipe> {
  const { store, trust, patches } = dependencies;
  const { dev } = patches.commands.settingsOf(run.project);
  if (dev) trust.require(run.project, 'The dev command');
  const opened = openedServersOf(store.runs, run.id);
  const commandAt = dev ? () => dev : opened && ((root: string) => replay(opened, root));
  const remedy = dev ? CORRECT_DEV : SET_DEV;
  if (!commandAt) {
    throw new ZswError('no_preview', `${run.id} has opened no port, and its project has no dev command.`, remedy);
  }

  // An agent without a worktree of its own may have worked in its workflow's.
  const owner = [run, store.runs.find(run.parentId ?? run.id)].find((each) => each?.isolated);
  if (owner) {
    const { source, state } = await patches.filesOf(owner.id, env);
    return {
      version: `${state.tree} ${commandAt('')}`,
      remedy,
      within: (shell, work) => patches.scratch.use(source, state, shell, (root) => work(commandAt(root), root)),
    };
  }
  const command = commandAt(opened?.root ?? run.project);
  // Nothing records the files of a run that works in place, so every turn counts as a change.
  return {
    version: `${run.endedAt} ${command}`,
    remedy,
    within: (_, work) => work(command, dev ? run.project : run.cwd),
  };
}
