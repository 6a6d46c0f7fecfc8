import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CommandProgress, type Environment, type Run, ZswError } from '../contract/index.ts';
import { describeExit } from '../patches/index.ts';
import { stoppedByUser } from '../system/abort.ts';
import { failureLines } from '../system/failure-lines.ts';
import { OutputTail } from '../system/output-tail.ts';
import { endRunProcesses } from '../system/processes.ts';
import type { PreviewDependencies } from './dependencies.ts';
import { portsOf, probe } from './ports.ts';
import type { Recipe } from './recipe.ts';

const POLL_MS = 150;
const START_LIMIT_MINUTES = 5;
/** A command that starts several servers often has its API up before its pages. */
const WAIT_FOR_PAGE_MS = 2000;

/** A server that zsw runs for a preview, in the sandbox. It starts at once. */
export class DevServer {
  /** Marks its processes, and names its worktree. */
  readonly mark = `preview-${randomUUID()}`;
  readonly version: string;
  /** Null until its worktree is ready. */
  command: string | null = null;
  readonly #dependencies: PreviewDependencies;
  readonly #remedy: string;
  readonly #output = new OutputTail();
  readonly #stopping = new AbortController();
  readonly #gone: Promise<void>;
  /** Fires with the reason why it no longer runs. */
  readonly #ended = new AbortController();

  constructor(dependencies: PreviewDependencies, run: Run, recipe: Recipe, env: Environment) {
    this.version = recipe.version;
    this.#dependencies = dependencies;
    this.#remedy = recipe.remedy;
    this.#gone = this.#run(run, recipe, env).catch((error) => this.#ended.abort(error));
  }

  get hasEnded(): boolean {
    return this.#ended.signal.aborted;
  }

  get progress(): CommandProgress {
    return { stage: this.command === null ? 'preparing' : 'running', output: this.#output.text };
  }

  /** Its ports, once it has any: `wanted` if that is given. Throws, with what it printed, if it ends first. */
  async listening(wanted?: number): Promise<number[]> {
    let startedAt: number | undefined;
    let firstPortAt: number | undefined;
    const probed = new Set<number>();
    for (; ; await sleep(POLL_MS)) {
      this.#ended.signal.throwIfAborted();
      if (this.command === null) continue;
      startedAt ??= performance.now();
      const ports = await portsOf(this.mark);
      if (ports.length > 0) firstPortAt ??= performance.now();
      else if (performance.now() - startedAt > START_LIMIT_MINUTES * 60_000) throw this.#openedNoPort();
      if (firstPortAt && ports.length > 0 && performance.now() - firstPortAt > WAIT_FOR_PAGE_MS) return ports;
      for (const port of ports.filter((each) => !probed.has(each))) {
        probed.add(port);
        const isPage = async () => (await probe(this.#dependencies.guards.connect(this.mark, port), port)) === 'page';
        if (wanted ? port === wanted : await isPage()) return ports;
      }
    }
  }

  stop(): Promise<void> {
    this.#stopping.abort(stoppedByUser());
    return this.#gone;
  }

  async #run(run: Run, recipe: Recipe, env: Environment): Promise<void> {
    const shell = {
      runId: run.id,
      name: this.mark,
      // Many dev servers would open a browser on their own address.
      env: { ...env, BROWSER: 'none' },
      signal: this.#stopping.signal,
      onOutput: (text: string) => this.#output.add(text),
    };
    const access = run.access === 'read-only' && !run.isolated ? 'read-only' : 'workspace';
    await recipe.within(shell, async (command, cwd) => {
      this.command = command;
      const running = this.#dependencies.patches.commands.run(command, cwd, shell, access);
      const result = await running.finally(() => endRunProcesses(this.mark));
      throw new ZswError('preview_failed', describeExit('The dev command', command, result), this.#remedy);
    });
  }

  #openedNoPort(): ZswError {
    const message = `The dev command opened no port in ${START_LIMIT_MINUTES} minutes.`;
    return new ZswError('preview_failed', `${message}\n${failureLines(this.#output.text)}`, this.#remedy);
  }
}
