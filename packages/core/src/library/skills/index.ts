import { basename, dirname } from 'node:path';
import type { Listing } from '../../contract/index.ts';
import { type Entry, holders, type Kind, pick, scan } from '../catalog.ts';
import { fieldValue, readDocument, textOf } from '../frontmatter.ts';
import { cachedReader } from '../reader.ts';
import { type Root, skillRoots } from '../roots.ts';
import type { LibraryScope } from '../scope.ts';

export type Skill = Entry<{ description: string }>;

export interface OfferedSkill {
  name: string;
  description: string;
  file: string;
}

const KEYS = new Set([
  'name',
  'license',
  'metadata',
  'model',
  'allowedtools',
  'argumenthint',
  'disablemodelinvocation',
]);

const skills: Kind<{ description: string }> = {
  pattern: /^skill\.md$/i,
  depth: 6,
  ownsFolder: true,
  defaultName: (file) => basename(dirname(file)),
  read: cachedReader<{ description: string }>(async (text) => {
    const document = await readDocument(text, KEYS);
    if (typeof document === 'string') return { error: document };
    const field = (wanted: string): string => textOf(fieldValue(document.fields, wanted));
    return { name: field('name') || undefined, content: { description: field('description') } };
  }),
};

export const scanSkillsIn = (roots: Root[]): Promise<Skill[]> => scan(skills, roots);

export const scanSkills = (scope: LibraryScope): Promise<Skill[]> => scanSkillsIn(skillRoots(scope));

/** By the name that it gives itself, or else by its folder's. */
export const pickSkill = (among: Skill[], name: string): Skill | undefined =>
  pick(among, name) ?? among.find(({ file }) => skills.defaultName(file) === name);

export const skillLine = ({ name, file, description }: OfferedSkill): string =>
  `- ${name} (${file}) ${description.replace(/\s+/g, ' ')}`.trim();

/** What an agent's instructions say of its skills, given a line for each. */
export const skillsSection = (lines: string[]): string =>
  lines.length > 0
    ? ['## Skills\n\nWhen the task calls for one of these, read its file first and follow it.\n', ...lines].join('\n')
    : '';

export async function listSkills(scope: LibraryScope): Promise<Listing[]> {
  return holders(await scanSkills(scope)).map(({ listing }) => listing);
}
