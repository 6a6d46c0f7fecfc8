import { createHash } from 'node:crypto';
import { HOOK_EVENTS, type PackageProgram } from '../../../contract/index.ts';
import type { PackageContents } from './files.ts';
import { MANIFEST_NAME } from './manifest.ts';
import type { Package } from './package.ts';

export function programsOf({ hooks, plugins, entryPoints }: Package): PackageProgram[] {
  const checks = entryPoints.flatMap(({ command, phases }) =>
    phases.flatMap(({ name, check }) => (check ? { name: command ? `${command}: ${name}` : name, check } : [])),
  );
  return [
    ...HOOK_EVENTS.flatMap((name) =>
      hooks[name].map(({ written }) => ({ kind: 'hook' as const, name, command: written })),
    ),
    ...plugins.map(({ name, words, env }) => {
      const variables = Object.entries(env).map((pair) => pair.join('='));
      const line = words.map((word) => (typeof word === 'string' ? word : word.path));
      return { kind: 'plugin' as const, name, command: [...variables, ...line].join(' ') };
    }),
    ...checks.map(({ name, check }) => ({ kind: 'check' as const, name, command: check.written })),
  ];
}

export function digestOf(facts: unknown, contents: PackageContents, counts: (path: string) => boolean): string {
  const digest = createHash('sha256').update(JSON.stringify(facts));
  for (const [path, { bytes }] of contents)
    if (counts(path)) digest.update(`\0${path}\0${bytes.length}\0`).update(bytes);
  return digest.digest('base64url');
}

/** What trust is given to: the programs, and every file that one might run. Null if it has no programs. */
export function codeDigestOf(found: Package, contents: PackageContents): string | null {
  const programs = programsOf(found);
  const isProse = (path: string): boolean => /\.md$/i.test(path) && !/^(hooks|plugins)\//i.test(path);
  const isCode = (path: string): boolean => !isProse(path) && !MANIFEST_NAME.test(path);
  return programs.length > 0 ? digestOf([programs, found.plugins], contents, isCode) : null;
}
