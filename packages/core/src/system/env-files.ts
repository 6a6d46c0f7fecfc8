import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { LRUCache } from 'lru-cache';
import { findRepository, foldersDownTo } from './project.ts';
import { readSmallFile } from './small-file.ts';

const ENV_FILE = /^(\.env([._-].+)?|.+\.env|\.envrc|\.dev\.vars)$/i;
const TEMPLATE = /(^|[._-])(example|sample|template|dist)([._-]|$)/i;
const PASSED_OVER = /^(\.(?!devcontainer$).*|node_modules|vendor|venv|target|Pods|Library)$/;
const MAX_DEPTH = 4;
const MAX_FOLDERS = 2000;
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"(.*)"|'(.*)'|(\S+))/gm;

/** Agents that start together share one search. */
const searches = new LRUCache<string, string[]>({ max: 64, ttl: 10_000 });

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

const filesAmong = (entries: Dirent[]): string[] =>
  entries.filter(({ name }) => ENV_FILE.test(name) && !TEMPLATE.test(name)).map((it) => join(it.parentPath, it.name));

/** Nearest the top first, since a large repository is not searched to its end. */
function search(root: string): string[] {
  const files: string[] = [];
  const folders = [{ path: root, depth: 0 }];
  for (const { path, depth } of folders) {
    const entries = entriesOf(path);
    files.push(...filesAmong(entries));
    for (const entry of depth < MAX_DEPTH ? entries : []) {
      if (entry.isDirectory() && !PASSED_OVER.test(entry.name) && folders.length < MAX_FOLDERS)
        folders.push({ path: join(path, entry.name), depth: depth + 1 });
    }
  }
  searches.set(root, files);
  return files;
}

/** Tools disagree on `#` and on escapes, so a value is given both as Node reads it and as it is written. */
function variablesIn(file: string): [name: string, value: string][] {
  const text = readSmallFile(file).replace(/^\uFEFF/, '');
  return [
    ...Object.entries(parseEnv(text)).map(([name, value = '']): [string, string] => [name, value]),
    ...text.matchAll(ASSIGNMENT).map(([, name = '', ...forms]): [string, string] => [name, forms.join('')]),
  ];
}

/** What the .env files set in a project, and on the way down to a directory that may be in a worktree of it. */
export function variablesOfProject(project: string, cwd: string): [name: string, value: string][] {
  const near = [...new Set([project, ...foldersDownTo(cwd)])].flatMap((folder) => filesAmong(entriesOf(folder)));
  const nested = searches.get(project) ?? (findRepository(project) === project ? search(project) : []);
  return [...new Set([...near, ...nested])].flatMap(variablesIn);
}
