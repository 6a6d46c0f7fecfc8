import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';

/** The file as text without a byte-order mark, or null if there is none. */
export function readTextIfPresent(file: string): string | null {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw error;
  }
}

/** Readers see the old content or the new, even after a crash or on a full disk. */
export function replaceFile(file: string, content: string | Uint8Array): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
