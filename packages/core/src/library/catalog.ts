import { parse } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Listing } from '../contract/index.ts';
import { type Parsed, type Reader, statIfPresent } from './reader.ts';
import type { Root } from './roots.ts';
import { type Search, walk } from './walk.ts';

/** One kind of file: how to find it and read it. */
export interface Kind<Content> extends Search {
  read: Reader<Content>;
  /** The name of a file that gives itself none. */
  defaultName(file: string): string;
}

export type Entry<Content> = Parsed<Content> & { name: string; file: string; root: Root };

export const stemOf = (file: string): string => parse(file).name;

function toEntry<Content>(kind: Kind<Content>, parsed: Parsed<Content>, file: string, root: Root): Entry<Content> {
  const name = parsed.name ?? kind.defaultName(file);
  return { ...parsed, name: root.plugin ? `${root.plugin.name}:${name}` : name, file, root };
}

async function readAll<Content>(kind: Kind<Content>, roots: Root[]): Promise<Entry<Content>[]> {
  const entries: Entry<Content>[] = [];
  const seen = new Set<string>();
  for (const root of roots) {
    if (root.plugin?.error) {
      entries.push(toEntry(kind, { name: '*', error: root.plugin.error }, root.path, root));
      continue;
    }
    // A plugin's files have names of their own, even where another root holds them too.
    for (const found of walk(root.path, kind, root.plugin ? new Set() : seen)) {
      const parsed = 'error' in found ? { error: found.error } : await kind.read(found.file, found.stats);
      entries.push(toEntry(kind, parsed, found.file, root));
    }
  }
  return entries;
}

const upcomingScans = new Map<string, Promise<unknown>>();

/**
 * Every file of a kind, strongest first. Unusable ones keep their place, so that a weaker file never stands in.
 * Callers in one turn of the event loop share a scan that starts after it, so a fan-out pays once and misses no edit.
 */
export function scan<Content>(kind: Kind<Content>, roots: Root[]): Promise<Entry<Content>[]> {
  const key = kind.pattern.source + JSON.stringify(roots);
  const upcoming =
    upcomingScans.get(key) ??
    setImmediate().then(() => {
      upcomingScans.delete(key);
      return readAll(kind, roots);
    });
  upcomingScans.set(key, upcoming);
  return upcoming as Promise<Entry<Content>[]>;
}

/** A file that the user named by its path, or undefined if there is none. */
export async function entryAt<Content>(kind: Kind<Content>, file: string): Promise<Entry<Content> | undefined> {
  const stats = statIfPresent(file);
  if (!stats) return undefined;
  return toEntry(kind, await kind.read(file, stats), file, { path: file, source: 'file', inProject: true });
}

/** By the name that it gives itself, then by that name in any letter case, then by its file name. */
export function pick<Content>(entries: Entry<Content>[], wanted: string): Entry<Content> | undefined {
  const lowered = wanted.toLowerCase();
  const match =
    entries.find(({ name }) => name === wanted) ??
    entries.find(({ name }) => name.toLowerCase() === lowered) ??
    entries.find(({ file, root }) => `${root.plugin ? `${root.plugin.name}:` : ''}${stemOf(file)}` === wanted);
  return match ?? entries.find(({ root }) => root.plugin?.error && wanted.startsWith(`${root.plugin.name}:`));
}

/** The holder of each name, in name order, with what every listing says of it. */
export function holders<Content extends { description: string }>(
  entries: Entry<Content>[],
): { entry: Entry<Content>; listing: Listing }[] {
  return [...Map.groupBy(entries, ({ name }) => name)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, group]) => {
      const entry = group[0] as Entry<Content>;
      const { file, root, content, error = null } = entry;
      const shadows = [...new Set(group.map((weaker) => weaker.file))].slice(1);
      return {
        entry,
        listing: { name, description: content?.description ?? '', source: root.source, file, error, shadows },
      };
    });
}

export const usableNames = (entries: Entry<{ description: string }>[]): string =>
  holders(entries)
    .flatMap(({ listing }) => (listing.error ? [] : listing.name))
    .join(', ');
