import { statSync } from 'node:fs';
import type { EngineLogin, EngineSettings, Environment, ModelCatalog } from '../../contract/index.ts';
import type { Launch } from '../../system/node.ts';
import type { Engine, Handover, Probe, RunningTurn, ToolLimits, Turn } from '../engine.ts';
import { COMPLETE } from '../shared/capabilities.ts';
import { type Launcher, launchOnPipes } from '../shared/processes/launchers.ts';
import { Program } from '../shared/processes/program.ts';
import { toolPolicy } from '../shared/tools/limits.ts';
import { type Catalog, questionFlags, readCatalog } from './catalog.ts';
import { HOW_TO_LOG_IN } from './failures.ts';
import { launchForOneTurn } from './launch.ts';
import { ClaudeProcess } from './process.ts';
import { deleteSessionFiles } from './session-files.ts';
import { claudeEnvironment, type StartUp } from './start-up.ts';
import { ClaudeTurn, type Lease } from './turn.ts';
import { WarmPool } from './warm-pool.ts';

const HOW_TO_INSTALL = 'Install Claude Code with `npm install --global @anthropic-ai/claude-code`.';
/** Every start resolves its model, and asking takes a process. */
const CATALOG_FRESH_MS = 30_000;
const QUESTION_TIMEOUT_MS = 60_000;

/** A folder made anew, or a program updated, at the same path is another one. */
function identityOf(path: string): string {
  const { ino, birthtimeMs } = statSync(path);
  return `${path} ${ino} ${birthtimeMs}`;
}

/** The user's own Claude Code, over its stream-json protocol. */
export class ClaudeEngine implements Engine {
  readonly id = 'claude';
  readonly capabilities = COMPLETE;
  readonly #program: Program;
  readonly #warm = new WarmPool();
  readonly #processes = new Set<ClaudeProcess>();
  readonly #catalogs = new Map<string, Promise<Catalog>>();

  constructor(settings: () => EngineSettings) {
    this.#program = new Program(this.id, 'claude', HOW_TO_INSTALL, settings);
  }

  locate(env: Environment): string | null {
    return this.#program.locate(env);
  }

  async probe(env: Environment): Promise<Probe> {
    return { version: await this.#program.version(env), runners: this.capabilities.runners, problem: null };
  }

  async login(env: Environment): Promise<EngineLogin> {
    this.#catalogs.clear();
    const loggedIn = await this.#catalog(env).then(
      ({ isLoggedIn }) => isLoggedIn,
      () => null,
    );
    return { loggedIn, remedy: loggedIn ? null : HOW_TO_LOG_IN };
  }

  async models(env: Environment): Promise<ModelCatalog> {
    return { engine: this.id, models: (await this.#catalog(env)).models, providers: [] };
  }

  async resolveModel(name: string | null, env: Environment): Promise<string> {
    return (await this.#catalog(env)).resolve(name);
  }

  checkTools(tools: ToolLimits): void {
    toolPolicy(tools);
  }

  startTurn(turn: Turn): RunningTurn {
    return new ClaudeTurn(turn, (startUp) => this.#lease(turn, startUp));
  }

  /** No process has the conversation: each lets go of it before its turn ends. */
  async takeOver(handover: Handover): Promise<Launch> {
    const { cwd, env, projectTrusted } = handover;
    const file = this.#program.require(env, cwd);
    const launch = launchOnPipes({ file, args: questionFlags(projectTrusted) }, cwd);
    // Loaded late, since importing node:http compiles all of Node's fetch.
    const { openInterface } = await import('./take-over.ts');
    return openInterface(file, handover, () =>
      this.#question(launch, claudeEnvironment(env, cwd), (claude) => claude.ask({ subtype: 'get_settings' })),
    );
  }

  deleteSession(session: string, env: Environment): Promise<void> {
    return deleteSessionFiles(session, env);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#processes].map((claude) => claude.close()));
  }

  #lease({ runner, cwd, env, session, fork, emit }: Turn, startUp: StartUp): Lease {
    const file = this.#program.require(env, cwd);
    const args = [...startUp.args, ...(session ? [`--resume=${session}`] : []), ...(fork ? ['--fork-session'] : [])];
    if (runner === 'spawn') {
      const launch = launchForOneTurn(file, args, { cwd, onOutput: (text) => emit({ type: 'terminal', text }) });
      const claude = this.#start(launch, startUp.env);
      return { claude, isWarm: false, release: () => claude.close() };
    }
    const key = JSON.stringify([identityOf(file), identityOf(cwd), startUp]);
    // A conversation can be opened only at a process's start.
    const warm = session ? undefined : this.#warm.take(key);
    const claude = warm ?? this.#start(launchOnPipes({ file, args }, cwd), startUp.env);
    return { claude, isWarm: !!warm, release: (isIdle) => (isIdle ? this.#warm.keep(key, claude) : claude.close()) };
  }

  #start(launch: Launcher, env: Environment): ClaudeProcess {
    const claude = new ClaudeProcess(launch, env);
    this.#processes.add(claude);
    void claude.gone.then(() => this.#processes.delete(claude));
    return claude;
  }

  async #catalog(clientEnv: Environment): Promise<Catalog> {
    const file = this.#program.require(clientEnv);
    const env = claudeEnvironment(clientEnv);
    const key = JSON.stringify([file, env]);
    const known = this.#catalogs.get(key);
    if (known) return known;

    const catalog = this.#question(launchOnPipes({ file, args: questionFlags(false) }, '/'), env, readCatalog);
    const forget = () => this.#catalogs.delete(key);
    this.#catalogs.set(key, catalog);
    catalog.then(() => setTimeout(forget, CATALOG_FRESH_MS).unref(), forget);
    return catalog;
  }

  #question<Answer>(
    launch: Launcher,
    env: Environment,
    ask: (claude: ClaudeProcess) => Promise<Answer>,
  ): Promise<Answer> {
    const claude = this.#start(launch, env);
    const deadline = setTimeout(() => claude.close(), QUESTION_TIMEOUT_MS);
    return ask(claude).finally(() => {
      clearTimeout(deadline);
      void claude.close();
    });
  }
}
