import { addAbortListener, EventEmitter } from 'node:events';
import { LOGIN_CONSOLE } from '../../contract/choices.ts';
import {
  type ConsoleKind,
  type Environment,
  type Failure,
  isLive,
  type Login,
  type Run,
  type TerminalSize,
  type TranscriptEntry,
  toFailure,
  ZswError,
} from '../../contract/index.ts';
import { relocateEnv } from '../../machines/local/workspaces/dependencies/environment.ts';
import { loginLaunch } from '../../system/login.ts';
import { endRunProcesses } from '../../system/processes.ts';
import { resolveDirectory } from '../../system/project.ts';
import type { AgentDependencies } from '../dependencies.ts';
import type { Agents } from '../index.ts';
import { checkTakeOver, runInterface } from './engine-interface.ts';
import { Screen } from './screen.ts';
import { runShell, shellMark } from './shell.ts';

/** Ctrl+Z, plain and in the kitty protocol. An interface that suspended itself would have no shell to wake it. */
const SUSPEND_KEYS = new Set(['\x1a', '\x1b[122;5u']);

const ALREADY_OPEN = { engine: 'is taken over already', shell: 'has a shell open' };

interface Opened {
  kind: ConsoleKind;
  screen: Screen;
  /** Never rejects. */
  ended: Promise<unknown>;
}

/** The terminals that the user types in: "take over", "shell here" and logging in. */
export class Consoles extends EventEmitter<{ output: [runId: string, text: string] }> {
  readonly #dependencies: AgentDependencies;
  readonly #agents: Agents;
  readonly #opened = new Map<string, Opened>();
  /** A console may have failed before anyone waits for it. */
  readonly #failures = new Map<string, Failure>();

  constructor(dependencies: AgentDependencies, agents: Agents) {
    super();
    this.#dependencies = dependencies;
    this.#agents = agents;
    // Every watch listens.
    this.setMaxListeners(0);
  }

  /** Settles once the program has started, or rejects with why it did not. `hangUp` closes it. */
  async open(id: string, kind: ConsoleKind, size: TerminalSize, env: Environment, hangUp: AbortSignal): Promise<void> {
    const { runs, logs } = this.#dependencies.store;
    const run = runs.get(id);
    const other = this.#opened.get(id);
    if (other) throw new ZswError('wrong_status', `${id} ${ALREADY_OPEN[other.kind]}.`, 'Leave that terminal first.');
    if (kind === 'engine') checkTakeOver(this.#dependencies, id);
    runs.update(id, { console: kind });
    this.#failures.delete(id);

    const screen = new Screen(size, (text) => this.emit('output', id, text));
    const listener = addAbortListener(hangUp, () => screen.close());
    const serving = this.#serve(run, kind, screen, env).finally(() => {
      listener[Symbol.dispose]();
      this.#opened.delete(id);
      runs.update(id, { console: undefined });
    });
    const ended = serving.catch((error) => {
      if (error === screen.signal.reason) return;
      this.#failures.set(id, toFailure(error));
      logs.note(id, 'warning', toFailure(error).message);
    });
    this.#opened.set(id, { kind, screen, ended: ended.catch(console.error) });
    await Promise.race([screen.started, serving]).catch((error) => {
      if (!screen.signal.aborted) throw error;
    });
  }

  /** Settles when the program ends, with whether it succeeded. It takes the place of a login that was left open. */
  async logIn(login: Login, size: TerminalSize, env: Environment, hangUp: AbortSignal): Promise<boolean> {
    while (this.#opened.has(LOGIN_CONSOLE)) await this.close(LOGIN_CONSOLE);
    hangUp.throwIfAborted();
    const screen = new Screen(size, (text) => this.emit('output', LOGIN_CONSOLE, text));
    const listener = addAbortListener(hangUp, () => screen.close());
    const launch = loginLaunch(login, env);
    // Without a mark, since the browser that it opens must outlive it.
    const exitCode = screen.run(launch, launch.cwd).finally(() => {
      listener[Symbol.dispose]();
      this.#opened.delete(LOGIN_CONSOLE);
    });
    this.#opened.set(LOGIN_CONSOLE, { kind: 'engine', screen, ended: Promise.allSettled([exitCode]) });
    return (await exitCode) === 0;
  }

  output(id: string): string {
    return this.#opened.get(id)?.screen.output ?? '';
  }

  write(id: string, keys: string): void {
    const opened = this.#opened.get(id);
    if (opened?.kind === 'shell' || !SUSPEND_KEYS.has(keys)) opened?.screen.write(keys);
  }

  resize(id: string, size: TerminalSize): void {
    this.#opened.get(id)?.screen.resize(size);
  }

  /** Gives what went wrong with the run's last console, if anything did. */
  async ended(id: string): Promise<Failure | undefined> {
    await this.#opened.get(id)?.ended;
    return this.#failures.get(id);
  }

  close(id: string): Promise<Failure | undefined> {
    this.#opened.get(id)?.screen.close();
    return this.ended(id);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#opened.keys()].map((id) => this.close(id)));
  }

  /** Ends a console that a dead host left open, and keeps the work that was done in it. */
  async recover(run: Run, env: Environment): Promise<void> {
    const { store, worktrees } = this.#dependencies;
    await endRunProcesses(run.console === 'shell' ? shellMark(run.id) : run.id);
    const owner = this.#worktreeOwner(run);
    const report = (error: unknown): void => store.logs.note(run.id, 'warning', toFailure(error).message);
    if (owner) await worktrees.capture(owner, env).catch(report);
    store.runs.update(run.id, { console: undefined });
  }

  #serve(run: Run, kind: ConsoleKind, screen: Screen, env: Environment): Promise<void> {
    if (run.kind === 'workflow' || kind === 'shell') {
      return this.#inDirectory(run, screen, env, (cwd) => {
        const worktree = this.#dependencies.worktrees.find(this.#worktreeOwner(run) ?? run.id);
        return runShell(run.id, screen, cwd, worktree ? relocateEnv(env, worktree) : env);
      });
    }
    return this.#agents.takeOver(run.id, () =>
      this.#inDirectory(run, screen, env, (cwd) => runInterface(this.#dependencies, run, screen, cwd, env)),
    );
  }

  /** An agent without a worktree of its own works in its workflow's, if that has one. */
  #worktreeOwner({ id, isolated, parentId }: Run): string | null {
    if (isolated) return id;
    return parentId && this.#dependencies.store.runs.get(parentId).isolated ? parentId : null;
  }

  /** Brings back the worktree of a run that has given it up, and captures it afterwards. */
  async #inDirectory(run: Run, screen: Screen, env: Environment, work: (cwd: string) => Promise<void>): Promise<void> {
    const { store, worktrees, guards } = this.#dependencies;
    const owner = this.#worktreeOwner(run);
    if (!owner) return work(resolveDirectory(run.cwd));
    const log = {
      add: ({ text }: TranscriptEntry) => store.logs.note(run.id, 'warning', text),
      terminal: (text: string) => screen.show(text.replace(/\r?\n/g, '\r\n')),
    };
    const letGo = worktrees.hold(owner);
    try {
      const directory = await worktrees.open(owner, { env, signal: screen.signal, log });
      await guards.copyDependencies(directory, env);
      await work(run.isolated ? directory : resolveDirectory(run.cwd));
    } finally {
      await worktrees.capture(owner, env).finally(letGo);
      const { status } = store.runs.get(owner);
      if (!isLive(status) && status !== 'idle') await worktrees.release(owner, env);
    }
  }
}
