import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { describeIssues } from '../contract/index.ts';
import { readTextIfPresent } from '../system/files.ts';
import { type LibraryScope, resolveWritten } from './scope.ts';

export type Component = 'agents' | 'skills' | 'workflows';

export interface Plugin {
  name: string;
  folder: string;
  /** Why it cannot be used, or null. */
  error: string | null;
}

const Paths = z.string().or(z.array(z.string())).default([]);
const Manifest = z.object({ name: z.string().min(1).optional(), agents: Paths, skills: Paths, workflows: Paths });

function readManifest(folder: string): z.output<typeof Manifest> | string {
  const file = join(folder, '.claude-plugin', 'plugin.json');
  try {
    const text = readTextIfPresent(file);
    if (text === null) return `There is no ${file}. Correct the "plugins" setting.`;
    const checked = Manifest.safeParse(JSON.parse(text));
    return checked.data ?? `In ${file}: ${describeIssues(checked.error)}.`;
  } catch (error) {
    return `${file} cannot be read: ${(error as Error).message}.`;
  }
}

/** The files and folders in which each Claude Code plugin keeps one kind of component. */
export function pluginPaths(component: Component, scope: LibraryScope): { plugin: Plugin; path: string }[] {
  return scope.plugins.flatMap((setting): { plugin: Plugin; path: string }[] => {
    const folder = resolveWritten(setting, scope.root, scope);
    const manifest = readManifest(folder);
    if (typeof manifest === 'string') {
      return [{ plugin: { name: basename(folder), folder, error: manifest }, path: folder }];
    }
    const plugin = { name: manifest.name ?? basename(folder), folder, error: null };
    return [manifest[component], component].flat().map((path) => ({ plugin, path: resolve(folder, path) }));
  });
}
