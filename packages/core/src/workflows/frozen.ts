import type { PackageCode } from '../access/index.ts';
import { type FrozenScript, type WorkflowDialect, ZswError } from '../contract/index.ts';
import { scriptBody } from '../library/index.ts';
import type { Runs } from '../store/runs.ts';
import type { WorkflowDependencies } from './dependencies.ts';
import type { FrozenPackage } from './packages/freeze.ts';

/** All that a run needs in order to be replayed, whatever becomes of its file. */
export interface Frozen extends FrozenScript {
  dialect: WorkflowDialect;
  /** Checked against the script's inputs, with their defaults. */
  args: unknown;
  phases: string[];
  defaultEngine: string;
  /** The project that must be trusted for a module to run. */
  trustedProject: string | null;
  /** The commit that holds the user's uncommitted work in the run's worktree. */
  uncommittedIn?: string | null;
  package?: FrozenPackage;
}

export function frozenOf(runs: Runs, id: string): Frozen {
  runs.get(id, 'workflow');
  const frozen = runs.field<Frozen>(id, 'script');
  if (frozen) return frozen;
  throw new ZswError('wrong_status', `${id} was imported without its script.`, 'Start a new run of that workflow.');
}

export const bodyOf = ({ dialect, text, package: own }: Frozen): string =>
  own?.script.body ?? (dialect === 'script' ? scriptBody(text) : text);

/** A module runs even in a dry run. A package's programs do not. */
export function requireTrust(
  { trust }: WorkflowDependencies,
  { trustedProject, file, request }: Frozen,
  code: PackageCode | undefined,
): void {
  if (trustedProject) trust.require(trustedProject, `The Node module ${file}`);
  if (code && !request.dryRun)
    trust.packages.require(code, request.workflow.startsWith(code.name) ? code.name : code.folder);
}
