import { basename, dirname } from 'node:path';
import type { Listing } from '../contract/index.ts';
import { type Entry, holders, type Kind, scan } from './catalog.ts';
import { readDocument, textOf } from './frontmatter.ts';
import { cachedReader } from './reader.ts';
import { skillRoots } from './roots.ts';
import type { LibraryScope } from './scope.ts';

export type Skill = Entry<{ description: string }>;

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
    const field = (wanted: string): string => textOf(document.fields.find(({ key }) => key === wanted)?.value);
    return { name: field('name') || undefined, content: { description: field('description') } };
  }),
};

export const scanSkills = (scope: LibraryScope): Promise<Skill[]> => scan(skills, skillRoots(scope));

export async function listSkills(scope: LibraryScope): Promise<Listing[]> {
  return holders(await scanSkills(scope)).map(({ listing }) => listing);
}
