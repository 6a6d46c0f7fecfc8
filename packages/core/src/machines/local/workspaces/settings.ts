// A workspace has its own repository, so the user's settings are written out for it: once for git in the sandbox,
// and once for git outside it.
import { isAbsolute, join, relative, resolve } from 'node:path';
import type { Environment } from '../../../contract/index.ts';
import { type Checkout, gitIn } from '../../../git/checkout.ts';
import { shellWord } from '../../../system/command-line.ts';
import { expand } from '../../../system/home.ts';

/** A key without a value is true. */
export type Setting = [key: string, value: string | undefined];

export interface Settings {
  /** From every file, in the order that git reads them. */
  all: Setting[];
  /** Those that git would not find from another repository. */
  local: Setting[];
}

const LISTED = /([^\0]*)\0([^\0]*)\0([^\n\0]*)(?:\n([^\0]*))?\0/g;
/** These describe the user's own git folder or checkout, or have been followed already. */
const LEFT_OUT =
  /^(include(if)?\.|index\.sparse$|extensions\.(?!objectformat$|partialclone$)|core\.(worktree|bare|fsmonitor|sparsecheckout|splitindex|untrackedcache|sharedrepository))/;
const COMMAND = /^(filter|diff|merge)\..+\.(clean|smudge|process|textconv|command|driver)$/;
const REMOTE_URL = /^remote\..+\.(push)?url$/;

/** Upkeep goes on in the background, and would outlive the run. */
const NO_UPKEEP: Setting[] = [
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
];
/** The user's keys are out of an agent's reach. */
const NO_SIGNING = ['commit.gpgsign', 'tag.gpgsign', 'tag.forcesignannotated', 'push.gpgsign'].map(
  (key): Setting => [key, 'false'],
);

const lastOf = (settings: Setting[], key: string): string | undefined =>
  settings.findLast(([each]) => each === key)?.[1];

/** The value as it must be to mean the same from another directory. */
function fromAnywhere({ root, commonDir }: Checkout, [key, value]: Setting): Setting {
  if (value === undefined) return [key, value];
  if (REMOTE_URL.test(key) && /^(?!~)[^:]+$/.test(value)) return [key, resolve(root, value)];
  if (COMMAND.test(key)) return [key, value.replace(/(?<=^|\s)(\.\/)?\.git(?=\/)/g, () => shellWord(commonDir))];
  return [key, value];
}

export async function readSettings(project: Checkout, env: Environment): Promise<Settings> {
  const { text } = await gitIn(project, env, ['config', '--list', '--show-scope', '--show-origin', '-z']);
  const settings: Settings = { all: [], local: [] };
  /** For each file, whether it is read only after an `includeIf`, whose condition may not hold for a workspace. */
  const isConditional = new Map<string, boolean>();
  const conditionalKeys = new Set<string>();
  let conditionalScope: string | undefined;
  for (const [, scope, origin = '', key = '', value] of text.matchAll(LISTED)) {
    if (scope === 'command') continue;
    if (!isConditional.has(origin)) isConditional.set(origin, scope === conditionalScope);
    if (isConditional.get(origin)) conditionalKeys.add(key);
    if (key.startsWith('includeif.')) conditionalScope = scope;
    settings.all.push([key, value]);
    // An `includeIf` may also hold for the workspace alone, and must not change who commits.
    const isLocal = scope === 'local' || scope === 'worktree' || conditionalKeys.has(key) || key.startsWith('user.');
    if (isLocal && !LEFT_OUT.test(key)) settings.local.push(fromAnywhere(project, [key, value]));
  }
  return settings;
}

/** The words in the commands of filters and drivers. Some name a folder in `.git`, with keys or scripts. */
export const wordsOfCommands = ({ all }: Settings): Set<string> =>
  new Set(all.flatMap(([key, value]) => (COMMAND.test(key) && value?.match(/\w[\w.-]*/g)) || []));

/** Where a path of the user's checkout is in a workspace at `root`. Null for any other path. */
export function counterpartOf(path: string, project: Checkout, root: string): string | null {
  const [inCheckout = '', inGitFolder = ''] = [project.root, project.commonDir].map((top) => relative(top, path));
  const leaves = (way: string): boolean => way.split('/')[0] === '..';
  return !leaves(inCheckout) && leaves(inGitFolder) ? join(root, inCheckout) : null;
}

function configOf(settings: Setting[]): string {
  const inQuotes = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const lines = settings.map(([key, value]) => {
    const [, section, subsection, name] = /^([^.]*)(?:\.(.*))?\.([^.]*)$/s.exec(key) ?? [];
    const header = subsection === undefined ? section : `${section} ${inQuotes(subsection)}`;
    return `[${header}]\n\t${name}${value === undefined ? '' : ` = ${inQuotes(value)}`}\n`;
  });
  return lines.join('');
}

/** Each of `changes` takes the place of any other value of its key. */
const configWith = ({ local }: Settings, changes: Setting[]): string => {
  const replaced = new Set(changes.map(([key]) => key));
  return configOf([...local.filter(([key]) => !replaced.has(key)), ...changes]);
};

/** What git obeys outside the sandbox. It names no program in a folder that the agent can write. */
export function trustedConfig(settings: Settings, project: Checkout, env: Environment): string {
  const hooks = lastOf(settings.all, 'core.hookspath') ?? join(project.commonDir, 'hooks');
  return configWith(settings, [
    ...NO_UPKEEP,
    ['core.fsmonitor', 'false'],
    ['core.hookspath', resolve(project.root, expand(hooks, env))],
    ['lfs.storage', resolve(project.commonDir, lastOf(settings.all, 'lfs.storage') ?? 'lfs')],
  ]);
}

/** The agent's own, for a workspace at `root`. */
export function agentConfig(settings: Settings, project: Checkout, root: string, env: Environment): string {
  const hooks = expand(lastOf(settings.all, 'core.hookspath') ?? '', env);
  const ownHooks = isAbsolute(hooks) && counterpartOf(hooks, project, root);
  return configWith(settings, [
    ...NO_UPKEEP,
    ...NO_SIGNING,
    ['core.fsmonitor', 'false'],
    ['lfs.storage', 'lfs'],
    ...(ownHooks ? [['core.hookspath', ownHooks] satisfies Setting] : []),
  ]);
}
