import { lstat, open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { projectOf } from '../../system/project.ts';

/** Codex's own limit and order. */
const MAX_BYTES = 32 * 1024;
const NAMES = ['AGENTS.override.md', 'AGENTS.md'];

/** From the top of the checkout down to `cwd`. */
export function foldersDownTo(cwd: string, top = projectOf(cwd)): string[] {
  return cwd === top ? [top] : [...foldersDownTo(dirname(cwd), top), cwd];
}

async function notesIn(folder: string): Promise<string[]> {
  for (const name of NAMES) {
    const path = join(folder, name);
    // A link could lead to a key.
    if (!(await lstat(path).catch(() => null))?.isFile()) continue;
    await using file = await open(path);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(MAX_BYTES));
    return [`The project's notes in ${path}:\n\n${new TextDecoder().decode(buffer.subarray(0, bytesRead))}`];
  }
  return [];
}

/** Codex reads AGENTS.md only where it would also run the project's programs, but notes need no trust. */
export async function projectNotes(cwd: string): Promise<string[]> {
  return (await Promise.all(foldersDownTo(cwd).map(notesIn))).flat();
}
