import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Environment } from '../contract/index.ts';
import { findSandboxPrograms } from '../machines/local/sandbox/programs.ts';
import type { Trial } from '../machines/local/sandbox/trial.ts';
import type { Store } from '../store/index.ts';
import { commandMark } from '../system/processes.ts';
import type { Approvals } from './approvals.ts';
import { type GuardedRun, type GuardParts, RunGuard } from './run-guard.ts';
import { Sandboxes } from './sandbox/sandboxes.ts';
import { Sessions } from './sandbox/sessions.ts';

export class Guards {
  readonly #sandboxes: Sandboxes;
  readonly #parts: GuardParts;

  constructor(store: Store, approvals: Approvals) {
    this.#sandboxes = new Sandboxes(store);
    this.#parts = { store, approvals, sessions: new Sessions(this.#sandboxes) };
  }

  /** For one turn of an agent, or for one command. The caller closes it. */
  open(run: GuardedRun): RunGuard {
    return new RunGuard(run, this.#parts);
  }

  /** Ends what an agent's last turn left running. */
  release(runId: string): Promise<void> {
    return this.#parts.sessions.end(commandMark(runId));
  }

  /** Reaches a server that was started by the commands with this mark. */
  connect(mark: string, port: number): Duplex {
    return this.#parts.sessions.find(mark)?.connect(port) ?? connect({ host: 'localhost', port, allowHalfOpen: true });
  }

  /** Gives the workspace that holds `cwd`, if any, real copies of its dependencies, before the user looks there. */
  async copyDependencies(cwd: string, env: Environment): Promise<void> {
    const signal = new AbortController().signal;
    await this.open({ runId: 'copy', cwd, env, access: 'workspace', signal, single: 'once' }).copyDependencies();
  }

  /** Why commands started with this environment would have no sandbox, or null. */
  async sandboxProblem(env: Environment): Promise<string | null> {
    return (await this.#try(env)).problem;
  }

  async canOverlay(env: Environment): Promise<boolean> {
    return (await this.#try(env)).canOverlay;
  }

  removeCaches(): Promise<void> {
    return this.#sandboxes.removeCaches();
  }

  close(): Promise<void> {
    return this.#sandboxes.close();
  }

  async #try(env: Environment): Promise<Trial> {
    const programs = findSandboxPrograms(env, []);
    return 'unavailable' in programs
      ? { problem: programs.unavailable, canOverlay: false }
      : this.#sandboxes.try(programs);
  }
}
