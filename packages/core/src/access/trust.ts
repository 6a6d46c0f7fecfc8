import { resolve } from 'node:path';
import { type ProjectCommandLines, type Run, type TrustReport, ZswError } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import { Permissions } from '../store/permissions.ts';
import { readProjectSettings } from '../store/project-settings.ts';
import { namePaths } from '../system/name-paths.ts';
import { projectOf } from '../system/project.ts';
import { isWithin, realPath } from '../system/real-path.ts';
import { PackageTrust } from './package-trust.ts';
import { type CodeFile, codeFiles } from './project-code.ts';

/** Whether a project's own commands, engine settings and Node scripts may run. It has no bearing on access levels. */
export class Trust {
  readonly packages: PackageTrust;
  readonly #store: Store;
  readonly #permissions: Permissions;

  constructor(store: Store) {
    this.packages = new PackageTrust(store);
    this.#store = store;
    this.#permissions = new Permissions(store.database);
  }

  /** Whether the run's engine may load what it finds from `cwd`. Trust that has lapsed is noted in the transcript. */
  covers({ id, project }: Pick<Run, 'id' | 'project'>, cwd: string): boolean {
    const changed = this.#changes(project, cwd);
    if (changed?.length) {
      const why = `New or changed since you trusted this project: ${namePaths(changed)}.`;
      const effect =
        "Its engine settings and extensions are left out until you run `zsw trust` in the run's directory.";
      this.#store.logs.note(id, 'warning', `${why} ${effect}`);
    }
    return changed?.length === 0;
  }

  hasEngineCode(cwd: string): boolean {
    return codeFiles(cwd).some(({ allowance }) => allowance.kind === 'engine-settings');
  }

  /** Throws `not_trusted`. `what` names the thing that would run, such as "The set-up command". */
  require(project: string, what: string): void {
    const changed = this.#changes(project, project);
    if (changed?.length === 0) return;
    const why = changed
      ? `which has changed since you trusted it: ${namePaths(changed)}`
      : 'which you have not trusted';
    throw new ZswError(
      'not_trusted',
      `${what} comes from ${project}, ${why}.`,
      'Run `zsw trust --show` there to see what it would run, then `zsw trust` to allow that.',
    );
  }

  inspect(cwd: string): TrustReport {
    const project = projectOf(cwd);
    const changed = this.#changes(project, cwd);
    const allows = new Map(this.#codeOf(project, cwd).map(({ allowance }) => [JSON.stringify(allowance), allowance]));
    const lasting = changed?.length ? 'changed' : 'trusted';
    return {
      project,
      state: changed ? lasting : 'untrusted',
      allows: [...allows.values()],
      changed: changed ?? [],
      grants: this.#permissions.grants(project),
    };
  }

  /** What was agreed to in the project's other folders stays. */
  trust(cwd: string): TrustReport {
    const project = projectOf(cwd);
    const now = Object.fromEntries(this.#codeOf(project, cwd).map(({ path, digest }) => [path, digest]));
    this.#permissions.trust(project, { ...this.#permissions.trustedCode(project), ...now });
    return this.inspect(cwd);
  }

  /** Agrees to these commands too, if the project has been trusted. */
  extend(project: string, lines: ProjectCommandLines): void {
    const agreed = this.#permissions.trustedCode(project);
    if (agreed) this.#permissions.trust(project, { ...agreed, ...lines });
  }

  revoke(cwd: string): TrustReport {
    this.#permissions.revoke(projectOf(cwd));
    return this.inspect(cwd);
  }

  /** What is not as the user agreed to it, or null if they never did. What has been removed cannot run. */
  #changes(project: string, cwd: string): string[] | null {
    const agreed = this.#permissions.trustedCode(project);
    return agreed && this.#codeOf(project, cwd).flatMap(({ path, digest }) => (agreed[path] === digest ? [] : path));
  }

  /** A command, or a folder outside the project, stands for itself under the name of its setting. */
  #codeOf(project: string, cwd: string): CodeFile[] {
    const settings = readProjectSettings(project, this.#store.paths.settings);
    const root = realPath(resolve(project, settings.artifactRoot ?? ''));
    const subjects = { ...settings, artifactRoot: isWithin(root, realPath(project)) ? null : root };
    const named = (['setup', 'check', 'dev', 'artifactRoot'] as const).flatMap((kind) => {
      const subject = subjects[kind];
      return subject ? [{ path: kind, digest: subject, allowance: { kind, subject } }] : [];
    });
    return [...named, ...codeFiles(cwd)];
  }
}
