import { realpathSync } from 'node:fs';
import { type CommandResult, credentialStores, type Guards, runCommand, type Trust } from '../access/index.ts';
import { type Access, type Environment, type ProjectSettings, ZswError } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import { readProjectSettings } from '../store/project-settings.ts';
import { failureLines } from '../system/failure-lines.ts';
import { markedEnv } from '../system/processes.ts';

/** Where a command runs, and on whose behalf. */
export interface Shell {
  /** The run that any request for approval appears on. */
  runId: string;
  /** Of the worktree. It also marks the command's processes. */
  name: string;
  env: Environment;
  signal: AbortSignal;
  /** Programs outside the sandbox will read its dependencies. */
  needsCopies?: boolean;
  onOutput(text: string): void;
}

/** Says that a command has failed, with the lines that say why and the sandbox's note. `what` is its role. */
export function describeExit(what: string, command: string, { exitCode, output, note }: CommandResult): string {
  const printed = note ? output.replace(note, '') : output;
  return [`${what} \`${command}\` exited with ${exitCode}.`, failureLines(printed), note].filter(Boolean).join('\n');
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

  /** What no worktree gets a copy of, even where it lies in the project. */
  offLimits(env: Environment): string[] {
    return [realpathSync.native(this.#store.paths.root), ...credentialStores(env)];
  }

  /** Whether one sandbox will run all the commands in this worktree, and can mount an overlay there. */
  async mayOverlay({ runId, name, env, needsCopies }: Shell): Promise<boolean> {
    const owner = name === runId ? this.#store.runs.find(runId) : null;
    return !needsCopies && owner?.kind !== 'workflow' && owner?.access !== 'full' && this.#guards.canOverlay(env);
  }

  run(command: string, cwd: string, { runId, name, env, signal, onOutput }: Shell, access: Access = 'workspace') {
    onOutput(`$ ${command.replaceAll('\n', '\r\n')}\r\n`);
    const guarded = { runId, cwd, access, env: markedEnv(env, name), signal } as const;
    return runCommand(this.#guards, { ...guarded, command, onOutput, isRepeatable: true });
  }

  async setUp(command: string, cwd: string, shell: Shell): Promise<void> {
    // Only a run's own set-up has the run's full access. Even a read-only run's worktree has to be written to be set up.
    const isFull = shell.name === shell.runId && this.#store.runs.find(shell.runId)?.access === 'full';
    const result = await this.run(command, cwd, shell, isFull ? 'full' : 'workspace');
    if (result.exitCode === 0) return;
    throw new ZswError(
      'setup_failed',
      describeExit('The set-up command', command, result),
      'Correct `setup` in .zsw/config.json, or what it reports, then try again.',
    );
  }
}
