import { openSqlite } from '../system/sqlite.ts';

const SQLITE_BUSY = 5;

/**
 * Null if another host has it. The lock is a write transaction that is never committed:
 * the kernel ends it with its process, so it cannot go stale.
 */
export function takeHostLock(file: string): { release(): void } | null {
  const database = openSqlite(file);
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return { release: () => database[Symbol.dispose]() };
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return null;
    throw error;
  }
}
