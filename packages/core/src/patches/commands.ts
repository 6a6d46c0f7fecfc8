import { type Guards, runCommand, type Trust } from '../access/index.ts';
import { type Environment, type ProjectSettings, ZswError } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import { readProjectSettings } from '../store/project-settings.ts';
import { markedEnv } from '../system/processes.ts';

const QUOTED_OUTPUT_LENGTH = 1000;

/** Where a command runs, and on whose behalf. */
export interface Shell {
  /** The run that any request for approval appears on. */
  runId: string;
  /** Of the worktree. It also marks the command's processes. */
  name: string;
  env: Environment;
  signal: AbortSignal;
  onOutput(text: string): void;
}

/** A project's settings, and the running of its set-up and check commands. */
export class ProjectCommands {
  readonly #store: Store;
  readonly #trust: Trust;
  readonly #guards: Guards;

  constructor(store: Store, trust: Trust, guards: Guards) {
    this.#store = store;
    this.#trust = trust;
    this.#guards = guards;
  }

  settingsOf(project: string): ProjectSettings {
    return readProjectSettings(project, this.#store.paths.settings);
  }

  /** Throws `not_trusted` if a worktree, or this check in one, would run a command of the project's unasked. */
  trustedSettingsOf(project: string, check?: string): ProjectSettings {
    const settings = this.settingsOf(project);
    if (settings.setup) this.#trust.require(project, 'The set-up command');
    if (check && check === settings.check) this.#trust.require(project, 'The check command');
    return settings;
  }

  run(command: string, cwd: string, { runId, name, env, signal, onOutput }: Shell) {
    // Even a read-only run's worktree has to be written to be set up.
    const access = this.#store.runs.get(runId).access === 'full' ? 'full' : 'workspace';
    onOutput(`$ ${command.replaceAll('\n', '\r\n')}\r\n`);
    return runCommand(this.#guards, { runId, cwd, access, env: markedEnv(env, name), signal, command, onOutput });
  }

  async setUp(command: string, cwd: string, shell: Shell): Promise<void> {
    const { exitCode, output } = await this.run(command, cwd, shell);
    if (exitCode === 0) return;
    throw new ZswError(
      'setup_failed',
      `The set-up command \`${command}\` exited with ${exitCode}. ${output.slice(-QUOTED_OUTPUT_LENGTH)}`.trim(),
      'Correct `setup` in .zsw/config.json, or what it reports, then try again.',
    );
  }
}
