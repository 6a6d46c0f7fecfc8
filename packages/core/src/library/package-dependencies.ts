import { join } from 'node:path';
import { type PackageDependency, type PackageProblem, toFailure } from '../contract/index.ts';
import { findAgent, listAgents } from './agents/index.ts';
import { describeSource } from './git-source.ts';
import { agentRoots } from './roots.ts';
import type { LibraryScope } from './scope.ts';
import { resolveSkills } from './skills/declared.ts';
import type { EntryPoint } from './workflows/packages/entry-points.ts';
import type { Package } from './workflows/packages/package.ts';
import { type Place, problemAtPlace } from './workflows/packages/source.ts';

type Resolved = PackageDependency & { problem?: PackageProblem };

const missing = (
  kind: Resolved['kind'],
  name: string,
  place: Place,
  message: string,
  remedy: string,
  needsShared = false,
): Resolved => ({
  kind,
  name,
  source: null,
  location: null,
  problem: { ...problemAtPlace(place, message, remedy), needsShared },
});

async function resolveAgent(name: string, place: Place, scope: LibraryScope): Promise<Resolved> {
  try {
    const { file, source } = await findAgent(name, scope);
    return { kind: 'agent', name, source, location: file };
  } catch (error) {
    const { message, remedy } = toFailure(error);
    if (!message.startsWith('There is no')) return missing('agent', name, place, message, remedy);
    const searched = [...new Set(agentRoots(scope).map(({ path }) => `\n  ${path}`))].join('');
    return missing(
      'agent',
      name,
      place,
      `${message} Searched:${searched}\n`,
      `Write agents/${name}.md in the package.`,
      true,
    );
  }
}

async function resolveSkill(kind: 'local' | 'shared', name: string, found: Package, scope: LibraryScope) {
  const { sources = [], [kind]: names = [] } = found.manifest?.skills ?? {};
  try {
    const [skill] = await resolveSkills({ [kind]: [name] }, found.folder, scope);
    const source = skill?.source === 'package' ? 'local' : (skill?.source ?? null);
    return { kind: 'skill', name, source, location: skill?.file ?? null } satisfies Resolved;
  } catch (error) {
    const { message, remedy } = toFailure(error);
    const isAbsent = kind === 'shared' && message.startsWith('There is no');
    if (isAbsent && sources.length > 0) {
      return {
        kind: 'skill',
        name,
        source: 'remote',
        location: sources.map(describeSource).join(', '),
      } satisfies Resolved;
    }
    return missing(
      'skill',
      name,
      found.place.at('skills', kind, names.indexOf(name)),
      `${message}\n`,
      remedy,
      isAbsent,
    );
  }
}

/** Where all that these entry points need is found. Nothing is fetched, so a remote skill is taken on its word. */
export async function resolveDependencies(
  found: Package,
  entryPoints: EntryPoint[],
  outer: LibraryScope,
): Promise<{ dependencies: PackageDependency[]; problems: PackageProblem[] }> {
  const scope = { ...outer, package: found.folder };
  const own = (await listAgents(scope)).filter(({ source }) => source === 'local');
  const agents = new Map([
    ...own.map(({ name }) => [name, found.place] as const),
    ...entryPoints.flatMap((entry) => entry.agents.map(({ name, place }) => [name, place] as const)),
  ]);
  const { local = [], shared = [] } = found.manifest?.skills ?? {};
  const resolved: Resolved[] = await Promise.all([
    ...[...agents].map(([name, place]) => resolveAgent(name, place, scope)),
    ...local.map((name) => resolveSkill('local', name, found, scope)),
    ...shared.map((name) => resolveSkill('shared', name, found, scope)),
  ]);
  const knowledge = found.knowledge.map(
    ({ path }): Resolved => ({ kind: 'knowledge', name: path, source: 'local', location: join(found.folder, path) }),
  );
  return {
    dependencies: [...resolved, ...knowledge].map(({ problem: _, ...dependency }) => dependency),
    problems: resolved.flatMap(({ problem }) => problem ?? []),
  };
}
