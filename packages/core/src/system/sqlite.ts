import { DatabaseSync } from 'node:sqlite';
import { ZswError } from '../contract/errors.ts';

/** SQLite's own error names no file. */
export function openSqlite(file: string): DatabaseSync {
  try {
    return new DatabaseSync(file);
  } catch (cause) {
    const remedy = 'Make sure that it is a file, and that you may read and write both it and its folder.';
    throw new ZswError('host_unavailable', `${file} cannot be opened.`, remedy, { cause });
  }
}
