import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type TrustReport, ZswError } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import { Permissions } from '../store/permissions.ts';
import { readProjectSettings } from '../store/project-settings.ts';

type Allowance = TrustReport['allows'][number];

/** Where a project keeps code that runs outside the sandbox. */
const PROJECT_CODE: Allowance[] = [
  { kind: 'engine-settings', subject: '.pi' },
  { kind: 'scripts', subject: '.zsw/workflows' },
];

/** Whether a project's own commands, engine settings and Node scripts may run. It has no bearing on access levels. */
export class Trust {
  readonly #settingsFile: string;
  readonly #permissions: Permissions;

  constructor(store: Store) {
    this.#settingsFile = store.paths.settings;
    this.#permissions = new Permissions(store.database);
  }

  isTrusted(project: string): boolean {
    return this.#stateOf(project) === 'trusted';
  }

  /** Throws `not_trusted`. `what` names the thing that would run, such as "The set-up command". */
  require(project: string, what: string): void {
    const state = this.#stateOf(project);
    if (state === 'trusted') return;
    const why = state === 'changed' ? 'whose commands have changed since you trusted it' : 'which you have not trusted';
    throw new ZswError(
      'not_trusted',
      `${what} comes from ${project}, ${why}.`,
      'Run `zsw trust --show` there to see what it would run, then `zsw trust` to allow that.',
    );
  }

  inspect(project: string): TrustReport {
    const code = PROJECT_CODE.filter(({ subject }) => existsSync(join(project, subject)));
    const allows = [...this.#commandsOf(project), ...code];
    return { project, state: this.#stateOf(project), allows, grants: this.#permissions.grants(project) };
  }

  trust(project: string): TrustReport {
    this.#permissions.trust(project, JSON.stringify(this.#commandsOf(project)));
    return this.inspect(project);
  }

  revoke(project: string): TrustReport {
    this.#permissions.revoke(project);
    return this.inspect(project);
  }

  #stateOf(project: string): TrustReport['state'] {
    const agreed = this.#permissions.trustedCommands(project);
    if (agreed === null) return 'untrusted';
    return agreed === JSON.stringify(this.#commandsOf(project)) ? 'trusted' : 'changed';
  }

  #commandsOf(project: string): Allowance[] {
    const settings = readProjectSettings(project, this.#settingsFile);
    return (['setup', 'check'] as const).flatMap((kind) => (settings[kind] ? [{ kind, subject: settings[kind] }] : []));
  }
}
