// A pin keeps an object from garbage collection, as refs/zsw/<run>/<name> in a repository of zsw's.
// Nothing packs those refs, so each is a file that holds an id, and writing it takes no process.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFile } from '../system/files.ts';

const PINS = 'refs/zsw';

export function writePins(gitDir: string, runId: string, ids: Record<string, string>): void {
  for (const [name, id] of Object.entries(ids)) {
    const file = join(gitDir, PINS, runId, name);
    mkdirSync(dirname(file), { recursive: true });
    replaceFile(file, `${id}\n`);
  }
}

/** Pins for objects that need no names. */
export const pinsFor = (ids: string[]): Record<string, string> =>
  Object.fromEntries(ids.map((id) => [`kept/${id}`, id]));

export const removePins = (gitDir: string, runId: string): void =>
  rmSync(join(gitDir, PINS, runId), { recursive: true, force: true });

/** `record` notes the move. It is called while both repositories have the pins, so that a crash loses none. */
export function movePins(from: string, to: string, runId: string, record: () => void): void {
  cpSync(join(from, PINS, runId), join(to, PINS, runId), { recursive: true });
  record();
  removePins(from, runId);
}

export const hasPins = (gitDir: string): boolean =>
  existsSync(join(gitDir, PINS)) && readdirSync(join(gitDir, PINS)).length > 0;
