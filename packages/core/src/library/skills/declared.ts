import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type GitSource, ZswError } from '../../contract/index.ts';
import { checkOut, describeSource, isFetched } from '../git-source.ts';
import { type Root, skillRoots } from '../roots.ts';
import type { LibraryScope } from '../scope.ts';
import { type OfferedSkill, pickSkill, type Skill, scanSkillsIn } from './index.ts';

interface SkillDeclaration {
  /** Names that must be in the package's own `skills/`. */
  local?: string[];
  /** Names to look for in the package, then the project, then the user's folders, then `sources`. */
  shared?: string[];
  sources?: GitSource[];
}

interface DeclaredSkill extends OfferedSkill {
  /** `package`, a root's name such as `user-claude`, or an address and commit. */
  source: string;
}

function usable({ name, file, root, content, error }: Skill): DeclaredSkill {
  if (content) return { name, file, description: content.description, source: root.source };
  throw new ZswError('skill_not_found', `The skill in ${file} cannot be used.`, error);
}

function notFound(name: string, places: string[], remedy: string): ZswError {
  const searched = [...new Set(places)].map((place) => `\n  ${place}`).join('');
  return new ZswError('skill_not_found', `There is no skill named "${name}". Searched:${searched}`, remedy);
}

/**
 * The skills that the package in `folder` declares. A source is fetched only for a name that nothing nearer has.
 * Without `mayFetch`, such a name is left out.
 */
export async function resolveSkills(
  { local = [], shared = [], sources = [] }: SkillDeclaration,
  folder: string,
  scope: LibraryScope,
  { mayFetch } = { mayFetch: false },
): Promise<DeclaredSkill[]> {
  const own: Root = { path: join(folder, 'skills'), source: 'package', inProject: true };
  const installed = skillRoots(scope);

  async function findLocal(name: string): Promise<Skill> {
    const skill = pickSkill(await scanSkillsIn([own]), name);
    if (skill) return skill;
    throw notFound(name, [own.path], `Write ${join(own.path, name, 'SKILL.md')}, or list the name under shared.`);
  }

  async function findShared(name: string): Promise<Skill | null> {
    const { project = [], user = [] } = Object.groupBy(installed, (root) => (root.inProject ? 'project' : 'user'));
    for (const roots of [[own], project, user]) {
      const skill = pickSkill(await scanSkillsIn(roots), name);
      if (skill) return skill;
    }
    for (const source of sources) {
      if (!mayFetch && !isFetched(source, scope)) return null;
      const root = { path: await checkOut(source, scope), source: describeSource(source), inProject: false };
      const skill = pickSkill(await scanSkillsIn([root]), name);
      if (skill) return skill;
    }
    const folders = [own, ...installed].map(({ path }) => (existsSync(path) ? path : `${path} (no such folder)`));
    const remedy = 'Put it in one of those folders, or add a git source that has it.';
    throw notFound(name, [...folders, ...sources.map(describeSource)], remedy);
  }

  const found = await Promise.all([...local.map(findLocal), ...shared.map(findShared)]);
  return [...new Map(found.filter((skill) => skill !== null).map((skill) => [skill.file, usable(skill)])).values()];
}
