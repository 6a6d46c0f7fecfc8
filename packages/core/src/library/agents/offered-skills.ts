import { dirname, join } from 'node:path';
import { pick } from '../catalog.ts';
import type { Plugin } from '../plugins.ts';
import { statIfPresent } from '../reader.ts';
import { type LibraryScope, resolveWritten } from '../scope.ts';
import { pickSkill, type Skill, skillLine, skillsSection } from '../skills/index.ts';

interface SkillOffer {
  /** What to add to the agent's instructions. Empty if there is nothing to offer. */
  text: string;
  missing: string[];
}

interface Asker {
  file: string;
  plugin: Plugin | undefined;
  /** Names or paths. A plugin's agent that names none is offered all of its plugin's skills. */
  wanted: string[] | null;
}

/** zsw 1.0 names a skill by the path of a document. */
function findDocument(path: string, agentFile: string, scope: LibraryScope): string | undefined {
  return [dirname(agentFile), scope.cwd]
    .map((from) => resolveWritten(path, from, scope))
    .flatMap((file) => [join(file, 'SKILL.md'), file])
    .find((file) => statIfPresent(file)?.isFile());
}

export function offerSkills({ file, plugin, wanted }: Asker, installed: Skill[], scope: LibraryScope): SkillOffer {
  const own = installed.filter(({ root }) => plugin && root.plugin?.folder === plugin.folder);
  const lines = new Set<string>();
  const missing: string[] = [];

  for (const name of wanted ?? own.map((skill) => skill.name)) {
    const skill = pick(own, `${plugin?.name}:${name}`) ?? pickSkill([...own, ...installed], name);
    if (skill?.content) {
      lines.add(skillLine({ ...skill, ...skill.content }));
      continue;
    }
    const document = findDocument(name, file, scope);
    if (document) lines.add(`- ${document}`);
    else missing.push(name);
  }

  return { text: skillsSection([...lines]), missing };
}
