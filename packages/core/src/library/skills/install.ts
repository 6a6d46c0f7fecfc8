import { createHash } from 'node:crypto';
import { constants, copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type InstalledSkill, toFailure, ZswError } from '../../contract/index.ts';
import { readTextIfPresent, replaceUserFile } from '../../system/files.ts';
import { shippedPath } from '../../system/paths.ts';
import { userFolder } from '../roots.ts';
import type { LibraryScope } from '../scope.ts';

const SKILL = 'skills/zsw/SKILL.md';

/** One copy serves all that read the shared folder. With a second of their own, they would find the skill twice. */
const READERS = [
  { tool: 'agents', engines: ['pi', 'codex', 'zcode'] },
  { tool: 'claude', engines: ['claude'] },
] as const;

const SEAL = /<!-- Installed by zsw: (\w+) -->/;

/** Editors and git change line endings and the space at the end, which is no edit. */
const digestOf = (text: string): string =>
  createHash('sha256').update(text.replace(SEAL, '').replaceAll('\r\n', '\n').trim()).digest('hex').slice(0, 16);

/** The seal tells an older version's copy, which may be replaced, from a file that the user wrote or changed. */
export const sealed = (text: string): string => `${text}\n<!-- Installed by zsw: ${digestOf(text)} -->\n`;

function place(file: string, text: string, force: boolean): Pick<InstalledSkill, 'state' | 'backup'> {
  const old = readTextIfPresent(file);
  if (old !== null && digestOf(old) === digestOf(text)) return { state: 'current', backup: null };
  const isUsers = old !== null && old.match(SEAL)?.[1] !== digestOf(old);
  if (isUsers && !force) return { state: 'kept', backup: null };

  const backup = isUsers ? `${file}.${Date.now()}.bak` : null;
  if (backup) copyFileSync(file, backup, constants.COPYFILE_EXCL);
  mkdirSync(dirname(file), { recursive: true });
  replaceUserFile(file, sealed(text));
  return { state: old === null ? 'installed' : 'updated', backup };
}

/** Puts the skill that teaches zsw's command line where each engine looks for the user's skills. */
export function installSkill(scope: LibraryScope, force: boolean): InstalledSkill[] {
  const text = readFileSync(shippedPath(SKILL), 'utf8');
  return READERS.map(({ tool, engines }) => {
    const file = join(userFolder(tool, scope), SKILL);
    try {
      return { file, engines: [...engines], ...place(file, text, force) };
    } catch (error) {
      const cause = `${file} could not be written: ${toFailure(error).message}`;
      throw new ZswError('write_failed', cause, 'Make its folder writable, then try again.');
    }
  });
}
