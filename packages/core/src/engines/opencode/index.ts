import {
  type EngineCapabilities,
  type EngineLogin,
  type EngineSettings,
  type Environment,
  type ModelCatalog,
  ZswError,
} from '../../contract/index.ts';
import { requestFailure } from '../acp/failures.ts';
import type { Engine, Probe, RunningTurn, ToolLimits, Turn } from '../engine.ts';
import { secretsIn } from '../model-errors.ts';
import { namedModel, pickModel } from '../model-names.ts';
import { type Lease, ProcessPool } from '../process-pool.ts';
import { Program, pathOutsideProject } from '../program.ts';
import { toolPolicy } from '../tool-limits.ts';
import { HOW_TO_LOG_IN, runTurn } from './run-turn.ts';
import { OpenCodeServer } from './server.ts';
import { hasProjectSettings, settingsStamp } from './settings.ts';

export class OpenCodeEngine implements Engine {
  readonly id = 'opencode';
  readonly capabilities: EngineCapabilities = {
    runners: ['appserver'],
    access: ['read-only', 'workspace', 'full'],
    streaming: true,
    toolCalls: true,
    resume: true,
    steer: true,
    fork: true,
    takeOver: false,
    thinking: false,
    maxTurns: true,
    schema: 'prompt',
    toolLimits: 'allow and deny',
    approvals: true,
    usage: 'tokens and cost',
  };
  readonly #program: Program;
  readonly #pool = new ProcessPool((env, program) => new OpenCodeServer(env, program));

  constructor(settings: () => EngineSettings) {
    this.#program = new Program(this.id, 'opencode', 'Install it with `npm install -g opencode-ai`.', settings);
  }

  locate(env: Environment): string | null {
    return this.#program.locate(env);
  }

  async probe(env: Environment): Promise<Probe> {
    return { version: await this.#program.version(env), runners: this.capabilities.runners, problem: null };
  }

  /** It offers free models to anyone, so having models says nothing about a login. */
  async login(): Promise<EngineLogin> {
    return { loggedIn: null, remedy: null };
  }

  async models(env: Environment): Promise<ModelCatalog> {
    const { worker, release } = this.#lease(env, false);
    const offered = await worker
      .models()
      .catch((error) => Promise.reject(ZswError.from(requestFailure('OpenCode', error, HOW_TO_LOG_IN, secretsIn(env)))))
      .finally(release);
    const models = (offered?.choices ?? []).map(({ value }) => namedModel(value, value === offered?.current));
    return { engine: this.id, models, providers: [] };
  }

  async resolveModel(name: string | null, env: Environment): Promise<string> {
    const { models } = await this.models(env);
    const usual = models.find(({ isDefault }) => isDefault) ?? models[0];
    if (!usual) throw new ZswError('no_model', 'OpenCode has no model to use.', HOW_TO_LOG_IN);
    return pickModel(name, models, usual);
  }

  checkTools(tools: ToolLimits): void {
    toolPolicy(tools);
  }

  startTurn(turn: Turn): RunningTurn {
    // Loading projects' settings takes a second process, and OpenCode would fill the sandbox's empty `.opencode`.
    const projectTrusted = turn.projectTrusted && hasProjectSettings(turn.cwd);
    return runTurn({ ...turn, projectTrusted }, () => this.#lease(turn.env, projectTrusted, turn.cwd));
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #lease(env: Environment, projectTrusted: boolean, cwd?: string): Lease<OpenCodeServer> {
    const own = {
      PATH: pathOutsideProject(env, cwd),
      OPENCODE_SETTINGS_STAMP: settingsStamp(env),
      ...(!projectTrusted && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    };
    return this.#pool.lease({ ...env, ...own }, this.#program.require(env, cwd));
  }
}
