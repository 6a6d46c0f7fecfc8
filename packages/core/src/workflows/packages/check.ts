import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { PackageCode } from '../../access/index.ts';
import { answerCheck, checkCapabilities, route } from '../../agents/index.ts';
import { ZswError } from '../../contract/index.ts';
import { variablesNeededBy } from '../../engines/shared/tools/plugin-launch.ts';
import {
  codeDigestOf,
  describeProblems,
  type EntryPoint,
  type FoundPackage,
  findAgent,
  type LibraryScope,
  type PackageContents,
  type PluginProgram,
  readContents,
  resolveDependencies,
} from '../../library/index.ts';
import { findOnPath, pathOutsideProject } from '../../system/search-path.ts';
import type { WorkflowDependencies } from '../dependencies.ts';

/** A package that has all that it needs from this machine, and its files as they were read. */
export interface CheckedPackage {
  found: FoundPackage;
  entry: EntryPoint;
  contents: PackageContents;
  code: PackageCode;
}

function checkPlugin(plugin: PluginProgram, { env, cwd }: LibraryScope): void {
  const refuse = (need: string, remedy: string): never => {
    throw new ZswError('missing_dependency', `The plugin ${plugin.name} needs ${need}`, remedy);
  };
  const unset = variablesNeededBy(plugin).find((name) => env[name] === undefined);
  if (unset) refuse(`the variable ${unset}.`, 'Set it where you start zsw.');
  const [program] = plugin.words;
  if (typeof program !== 'string') return;
  if (program.includes('/')) {
    const file = resolve(cwd, program);
    if (!existsSync(file)) refuse(`the program ${file}.`, 'Install it, or correct the path.');
  } else if (!findOnPath(program, env, cwd)) {
    refuse(`the program "${program}". Searched: ${pathOutsideProject(env, cwd)}`, 'Install it, or give its path.');
  }
}

/** Throws for whatever an entry point needs and would not find. It fetches nothing, and runs none of the package. */
export async function checkPackage(
  { store, engines }: WorkflowDependencies,
  { found, entry }: Pick<CheckedPackage, 'found' | 'entry'>,
  engine: string | undefined,
  scope: LibraryScope,
): Promise<CheckedPackage> {
  const { name, folder, plugins } = found;
  const { problems } = await resolveDependencies(found, [entry], scope);
  if (problems.length > 0)
    throw new ZswError('missing_dependency', `${name} cannot start.`, describeProblems(problems));
  for (const plugin of plugins) checkPlugin(plugin, scope);
  for (const phase of entry.phases) {
    if (phase.schema) await answerCheck(phase.schema);
    const role = phase.agent ? await findAgent(phase.agent, { ...scope, package: folder }) : null;
    const choice = {
      explicit: phase.engine ?? (role?.engine ? undefined : engine),
      preferred: role?.engine ?? undefined,
    };
    checkCapabilities((await route(engines, choice, store.settings.read(), scope.env)).engine, {
      plugins: plugins.length > 0,
    });
  }
  const contents = await readContents(found);
  return { found, entry, contents, code: { name, folder, digest: codeDigestOf(found, contents) } };
}
