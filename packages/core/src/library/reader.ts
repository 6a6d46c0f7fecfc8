import { existsSync, type Stats, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';

const MAX_FILE_BYTES = 1024 * 1024;
const CACHE_BYTES = 32 * MAX_FILE_BYTES;

/** `name` is the one that the file gives itself, if it does. */
export type Parsed<Content> = { name?: string } & (
  | { content: Content; error?: undefined }
  | { content?: undefined; error: string }
);

export type Reader<Content> = (file: string, stats: Stats) => Promise<Parsed<Content>>;

export const statIfPresent = (file: string): Stats | null => (existsSync(file) ? statSync(file) : null);

/** A file's text with LF line endings. */
export async function readSource(file: string, stats: Stats): Promise<Parsed<string>> {
  if (!stats.isFile()) return { error: 'It is not a regular file.' };
  if (stats.size > MAX_FILE_BYTES) return { error: 'It is larger than 1 MiB. Move the bulk into files that it names.' };
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
    if (!text.includes('\0')) return { content: text.replace(/\r\n?/g, '\n') };
  } catch (error) {
    if (!(error instanceof TypeError)) return { error: `It cannot be read: ${(error as Error).message}.` };
  }
  return { error: 'It is not UTF-8 text. Save it as UTF-8.' };
}

/** Parses each version of a file once, however many callers ask for it together. */
export function cachedReader<Content>(
  parse: (text: string, file: string) => Parsed<Content> | Promise<Parsed<Content>>,
): Reader<Content> {
  const cache = new LRUCache<string, { version: string; parsed: Promise<Parsed<Content>> }>({ maxSize: CACHE_BYTES });

  return (file, stats) => {
    const version = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const cached = cache.get(file);
    if (cached?.version === version) return cached.parsed;
    const parsed = readSource(file, stats).then(({ content, error }) => {
      if (error === undefined) return parse(content, file);
      // A failure to read may pass while the file stays the same.
      cache.delete(file);
      return { error };
    });
    cache.set(file, { version, parsed }, { size: Math.min(stats.size, MAX_FILE_BYTES) + file.length });
    return parsed;
  };
}
