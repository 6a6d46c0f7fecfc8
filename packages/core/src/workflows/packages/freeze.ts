import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { PackageCode } from '../../access/index.ts';
import type { PackageProgress } from '../../contract/index.ts';
import {
  digestOf,
  type EntryPoint,
  type LibraryScope,
  type OfferedSkill,
  type Package,
  type PackageContents,
  resolveSkills,
} from '../../library/index.ts';
import type { PackageInput } from '../bridge.ts';
import type { CheckedPackage } from './check.ts';

/** A package as it was when its run started. Its files are copied to a folder of the run's own. */
export interface FrozenPackage extends Pick<Package, 'hooks' | 'knowledge' | 'plugins' | 'lessons'> {
  code: PackageCode;
  phases: EntryPoint['phases'];
  script: Pick<PackageInput, 'modules'> & { body: string };
  skills: OfferedSkill[];
  /** Changes with anything that its agents are given besides their prompts and roles. */
  fingerprint: string;
}

/** Fetches the skills that only a git source has, unless this is a dry run, which needs no trust. */
export async function freezePackage(
  { found, entry, contents, code }: CheckedPackage,
  scope: LibraryScope,
  isDryRun: boolean,
): Promise<FrozenPackage> {
  const { folder, manifest, hooks, knowledge, plugins } = found;
  const skills = await resolveSkills(manifest?.skills ?? {}, folder, scope, { mayFetch: !isDryRun });
  return {
    code,
    phases: entry.phases,
    script: { body: entry.script?.body ?? '', modules: entry.script?.modules ?? {} },
    hooks,
    knowledge,
    plugins,
    skills,
    lessons: entry.command ? null : found.lessons,
    fingerprint: digestOf([knowledge, skills, plugins], contents, (path) => /^(skills|plugins)\//i.test(path)),
  };
}

export async function writeCopy(copy: string, contents: PackageContents): Promise<void> {
  for (const [path, { bytes, isProgram }] of contents) {
    await mkdir(dirname(join(copy, path)), { recursive: true, mode: 0o700 });
    await writeFile(join(copy, path), bytes, { mode: isProgram ? 0o700 : 0o600 });
  }
}

export const inputOf = ({ hooks, lessons, phases, script }: FrozenPackage, runFolder: string): PackageInput => ({
  hooks,
  lessons,
  phases,
  modules: script.modules,
  runFolder,
});

export const firstProgress = ({ phases }: FrozenPackage, runFolder: string): PackageProgress => ({
  runFolder,
  phases: phases.map(({ name, agent = null, needs }) => ({ name, agent, needs, state: 'waiting' })),
  lessons: null,
});

/** For a run that goes on, whose failed phases are about to be tried again. */
export const withoutFailures = (progress: PackageProgress): PackageProgress => ({
  ...progress,
  phases: progress.phases.map((phase) => (phase.state === 'failed' ? { ...phase, state: 'waiting' } : phase)),
});
