import type { PackageDetails, PackagePhase } from '../../../contract/index.ts';
import { resolveDependencies } from '../../package-dependencies.ts';
import type { LibraryScope } from '../../scope.ts';
import { programsOf } from './digest.ts';
import { type FoundPackage, workflowNameOf } from './index.ts';
import type { Phase } from './phases.ts';

const describePhase = ({ name, description, agent, needs, forEach, output, check, approve }: Phase): PackagePhase => ({
  name,
  description,
  agent: agent ?? null,
  needs,
  forEach: forEach && ('from' in forEach ? forEach.from.join('.') : JSON.stringify(forEach.items)),
  output: output ?? null,
  check: check?.written ?? null,
  approve: approve !== null,
});

export async function describePackage(
  found: FoundPackage,
  scope: LibraryScope,
): Promise<Omit<PackageDetails, 'trust' | 'runsFolder'>> {
  const { name, folder, file, root, manifest, entryPoints, lessons } = found;
  const { dependencies, problems } = await resolveDependencies(found, entryPoints, scope);
  return {
    name,
    version: manifest?.version ?? null,
    description: manifest?.description ?? '',
    folder,
    file,
    source: root.source,
    entries: entryPoints.map((entry) => ({
      workflow: workflowNameOf(found, entry),
      description: entry.description,
      inputs: entry.inputs,
      phases: entry.phases.map(describePhase),
      script: entry.script?.path ?? null,
    })),
    dependencies,
    access: manifest?.access ?? null,
    programs: programsOf(found),
    lessons,
    problems: [...found.problems, ...problems],
  };
}
