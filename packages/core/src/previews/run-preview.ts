import type { Duplex } from 'node:stream';
import { type CommandProgress, type Environment, type Preview, ZswError } from '../contract/index.ts';
import { stoppedByUser } from '../system/abort.ts';
import { commandMark } from '../system/processes.ts';
import { Turns } from '../system/turns.ts';
import type { PreviewDependencies } from './dependencies.ts';
import { DevServer } from './dev-server.ts';
import { Forwarder } from './forwarder.ts';
import { choosePort, portsOf, portsOfAgent } from './ports.ts';
import { recipeFor } from './recipe.ts';

const IDLE_MINUTES = 30;
/** A page opens many connections at once, and they share one look at the server's ports. */
const FRESH_MS = 1000;

/** The server that connections go to. */
interface Target extends Omit<Preview, 'url'> {
  mark: string;
  seenAt: number;
}

/** One run's address, and whichever server is behind it at the moment. */
export class RunPreview {
  readonly #dependencies: PreviewDependencies;
  readonly #runId: string;
  readonly #forwarder: Forwarder;
  readonly #idle: NodeJS.Timeout;
  readonly #turns = new Turns();
  readonly #closing = new AbortController();
  #env: Environment = {};
  #wantedPort: number | undefined;
  #server: DevServer | undefined;
  #isStarting = false;
  /** A failure stays until the next refresh, so that a page which keeps reconnecting does not keep starting a server. */
  #target: Target | { failure: unknown } | undefined;

  constructor(dependencies: PreviewDependencies, runId: string, onIdle: () => void) {
    this.#dependencies = dependencies;
    this.#runId = runId;
    this.#idle = setTimeout(onIdle, IDLE_MINUTES * 60_000);
    this.#forwarder = new Forwarder(
      () => this.#connect(),
      () => this.#idle.refresh(),
    );
  }

  get url(): Promise<string> {
    return this.#forwarder.url;
  }

  get progress(): CommandProgress | null {
    return this.#isStarting ? (this.#server?.progress ?? null) : null;
  }

  async open(env: Environment, wanted: number | undefined): Promise<Preview> {
    this.#env = env;
    this.#idle.refresh();
    const { port, ports, command } = await this.#inTurn(() => this.#retarget(wanted ?? this.#wantedPort));
    if (wanted && wanted !== port) {
      const message = `Nothing of ${this.#runId} listens on port ${wanted}.`;
      throw new ZswError('invalid_input', message, `Choose from ${ports.join(', ')}.`);
    }
    this.#wantedPort = wanted ?? this.#wantedPort;
    return { url: await this.url, port, ports, command };
  }

  /** For when the run's files or processes may have changed. A failure is shown to whoever connects. */
  refresh(): void {
    // A new connection waits for the outcome, but one that is kept alive would still get the old files.
    this.#forwarder.dropConnections();
    this.#inTurn(() => this.#retarget(this.#wantedPort)).catch(() => {});
  }

  async close(): Promise<void> {
    this.#closing.abort(stoppedByUser());
    clearTimeout(this.#idle);
    await Promise.all([this.#forwarder.close(), this.#server?.stop(), this.#turns.idle()]);
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#turns.take(this.#runId, work, this.#closing.signal);
  }

  async #connect(): Promise<Duplex> {
    const { mark, port } = await this.#inTurn(async () => {
      const last = this.#target;
      if (last && 'failure' in last) throw last.failure;
      if (last && performance.now() - last.seenAt < FRESH_MS) return last;
      // It stays with its server, so that a port which the agent's tests open for a moment does not draw it away.
      const ports = last ? await portsOf(last.mark) : [];
      if (!last || ports.length === 0) return this.#retarget(this.#wantedPort);
      this.#target = await this.#aim(last, ports, this.#wantedPort);
      return this.#target;
    });
    return this.#dependencies.guards.connect(mark, port);
  }

  async #retarget(wanted: number | undefined): Promise<Target> {
    const before = this.#target;
    try {
      const mark = commandMark(this.#runId);
      const ports = await portsOfAgent(this.#dependencies.store.runs.get(this.#runId));
      if (ports.length > 0) await this.#server?.stop();
      const target =
        ports.length > 0 ? await this.#aim({ mark, command: null }, ports, wanted) : await this.#serve(wanted);
      const hasMoved = !before || 'failure' in before || before.mark !== target.mark || before.port !== target.port;
      if (hasMoved) this.#forwarder.dropConnections();
      this.#target = target;
      return target;
    } catch (failure) {
      this.#target = { failure };
      this.#forwarder.dropConnections();
      await this.#server?.stop();
      throw failure;
    }
  }

  async #serve(wanted: number | undefined): Promise<Target> {
    const run = this.#dependencies.store.runs.get(this.#runId);
    const recipe = await recipeFor(this.#dependencies, run, this.#env);
    if (this.#server?.version !== recipe.version || this.#server.hasEnded) {
      await this.#server?.stop();
      this.#closing.signal.throwIfAborted();
      this.#server = new DevServer(this.#dependencies, run, recipe, this.#env);
    }
    const server = this.#server;
    const known = await portsOf(server.mark);
    this.#isStarting = true;
    try {
      return await this.#aim(server, known.length > 0 ? known : await server.listening(wanted), wanted);
    } finally {
      this.#isStarting = false;
    }
  }

  /** Ports are probed only when they are new. `ports` is not empty. */
  async #aim({ mark, command }: Pick<Target, 'mark' | 'command'>, ports: number[], wanted?: number): Promise<Target> {
    const last = this.#target;
    const isKnown = last && 'mark' in last && last.mark === mark && last.ports.join() === ports.join();
    const port =
      ports.find((each) => each === wanted) ??
      (isKnown ? last.port : await choosePort(ports, (each) => this.#dependencies.guards.connect(mark, each)));
    return { mark, command, ports, port, seenAt: performance.now() };
  }
}
