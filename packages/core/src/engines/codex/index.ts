import {
  type EngineLogin,
  type EngineSettings,
  type Environment,
  type ModelCatalog,
  ZswError,
} from '../../contract/index.ts';
import type { Launch } from '../../system/node.ts';
import { pathOutsideProject } from '../../system/search-path.ts';
import type { Engine, Handover, Probe, RunningTurn, ToolLimits, Turn } from '../engine.ts';
import { COMPLETE } from '../shared/capabilities.ts';
import { type Lease, ProcessPool } from '../shared/processes/process-pool.ts';
import { Program } from '../shared/processes/program.ts';
import { AppServer, launchAppServer } from './app-server.ts';
import { catalogOf, resolveModel } from './catalog.ts';
import { howToLogIn } from './failures.ts';
import { openInterface } from './take-over.ts';
import { checkToolset } from './tools.ts';
import { CodexTurn } from './turn.ts';

/** The oldest series that the sandbox rules were tested on. Codex ignores a setting that it does not know. */
const OLDEST_VERSION = '0.177';
const NO_SUCH_THREAD = /no rollout found|thread not found/;
const INSTALL = 'Install it with `npm install -g @openai/codex`.';

const environmentFor = (env: Environment, cwd?: string): Environment => ({
  ...env,
  PATH: pathOutsideProject(env, cwd),
});

/** OpenAI's Codex, through its app-server. */
export class CodexEngine implements Engine {
  readonly id = 'codex';
  readonly readsUnchecked = true;
  readonly capabilities: Engine['capabilities'] = {
    ...COMPLETE,
    runners: ['appserver'],
    maxTurns: false,
    usage: 'tokens',
  };
  readonly #program: Program;
  readonly #pool = new ProcessPool((env, program) => new AppServer(launchAppServer(program), env));

  constructor(settings: () => EngineSettings) {
    this.#program = new Program(this.id, 'codex', INSTALL, settings);
  }

  locate(env: Environment): string | null {
    return this.#program.locate(env);
  }

  async probe(env: Environment): Promise<Probe> {
    const version = await this.#program.version(env);
    // A build from source calls itself 0.0.0.
    if (version !== '0.0.0' && (version ?? '').localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0) {
      const message = `zsw needs Codex ${OLDEST_VERSION} or later, and this is ${version ?? 'an unknown version'}.`;
      throw new ZswError('engine_probe_failed', message, INSTALL);
    }
    return { version, runners: this.capabilities.runners, problem: null };
  }

  login(env: Environment): Promise<EngineLogin> {
    return this.#ask(env, async (server) => {
      const [catalog, login] = await Promise.all([catalogOf(server), server.call('account/read', {})]);
      const { keyVariable } = catalog;
      const loggedIn = keyVariable ? !!env[keyVariable] : !login.requiresOpenaiAuth || !!login.account;
      return { loggedIn, remedy: loggedIn ? null : howToLogIn(catalog) };
    }).catch(({ message }) => ({ loggedIn: null, remedy: message }));
  }

  async models(env: Environment): Promise<ModelCatalog> {
    return { engine: this.id, models: (await this.#ask(env, catalogOf)).models, providers: [] };
  }

  async resolveModel(name: string | null, env: Environment): Promise<string> {
    return resolveModel(name, await this.#ask(env, catalogOf));
  }

  checkTools(tools: ToolLimits): void {
    checkToolset(tools);
  }

  startTurn(turn: Turn): RunningTurn {
    return new CodexTurn(turn, () => this.#lease(turn.env, turn.cwd));
  }

  takeOver(handover: Handover): Promise<Launch> {
    const { env, cwd } = handover;
    return openInterface(this.#program.require(env, cwd), { ...handover, env: environmentFor(env, cwd) });
  }

  async deleteSession(threadId: string, env: Environment): Promise<void> {
    await this.#ask(env, (server) => server.call('thread/delete', { threadId })).catch((error) => {
      if (!NO_SUCH_THREAD.test(error.message)) throw error;
    });
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #lease(env: Environment, cwd?: string): Lease<AppServer> {
    return this.#pool.lease(environmentFor(env, cwd), this.#program.require(env, cwd));
  }

  async #ask<Result>(env: Environment, ask: (server: AppServer) => Promise<Result>): Promise<Result> {
    const { worker, release } = this.#lease(env);
    return ask(worker).finally(release);
  }
}
