import { join, relative } from 'node:path';
import type { Declared } from '../../agents/index.ts';
import { NODE_SCRIPT, type PluginProgram } from '../../library/index.ts';
import { nodeLaunch } from '../../system/node.ts';
import { isWithin } from '../../system/real-path.ts';
import type { FrozenPackage } from './freeze.ts';

function launchOf({ name, words, env }: PluginProgram, copy: string): Declared['plugins'][number] {
  const [command = '', ...args] = words.map((word) => (typeof word === 'string' ? word : join(copy, word.path)));
  if (typeof words[0] === 'string' || !NODE_SCRIPT.test(command)) return { name, command, args, env };
  const { file, ...rest } = nodeLaunch(command, args, env);
  return { name, command: file, ...rest };
}

/** All that the package gives each of its agents. */
export function declaredBy(
  { code, skills, plugins, knowledge }: FrozenPackage,
  copy: string,
  runFolder: string,
): Declared {
  const inCopy = (file: string): string =>
    isWithin(file, code.folder) ? join(copy, relative(code.folder, file)) : file;
  const folderNote =
    `## Run folder\n\nKeep what does not belong in the project out of it. Put screenshots and other proof in ` +
    `${join(runFolder, 'evidence')}, and scratch files in ${join(runFolder, 'cache')}.`;
  return {
    skills: skills.map((skill) => ({ ...skill, file: inCopy(skill.file) })),
    plugins: plugins.map((plugin) => launchOf(plugin, copy)),
    pluginCode: code,
    briefing: [...knowledge.map(({ path, text }) => `## Knowledge: ${path}\n\n${text}`), folderNote].join('\n\n'),
  };
}
