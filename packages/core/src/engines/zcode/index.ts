import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import {
  type EngineCapabilities,
  type EngineLogin,
  type EngineSettings,
  type Environment,
  type ModelCatalog,
  ZswError,
} from '../../contract/index.ts';
import { markedEnv } from '../../system/processes.ts';
import { pathOutsideProject } from '../../system/search-path.ts';
import type { Engine, Probe, RunningTurn, ToolLimits, Turn } from '../engine.ts';
import { BARE, LOGIN_UNKNOWN } from '../shared/capabilities.ts';
import { meansDefault, namedModel } from '../shared/models/names.ts';
import { Program, versionOf } from '../shared/processes/program.ts';
import { APP_SERVER, hasAppServer } from './app-server.ts';
import { selectionOf, ZcodeSettings } from './settings.ts';
import { deniedTools } from './tools.ts';
import { launchOf, runTurn } from './turn.ts';

const HOW_TO_INSTALL = 'Install ZCode, and set ZSW_ZCODE_CLI to the full path of its zcode.cjs or its executable.';

export class ZcodeEngine implements Engine {
  readonly id = 'zcode';
  readonly capabilities: EngineCapabilities = {
    ...BARE,
    runners: ['spawn', 'appserver'],
    streaming: true,
    toolCalls: true,
    resume: true,
    toolLimits: 'deny',
    usage: 'tokens',
  };
  readonly #settings: () => EngineSettings;
  readonly #program: Program;

  constructor(settings: () => EngineSettings) {
    this.#settings = settings;
    this.#program = new Program(this.id, 'zcode', HOW_TO_INSTALL, settings);
  }

  locate(env: Environment): string | null {
    const named = env.ZSW_ZCODE_CLI;
    if (!named) return this.#program.locate(env);
    return isAbsolute(named) && existsSync(named) ? named : null;
  }

  async probe(clientEnv: Environment): Promise<Probe> {
    const file = this.#require(clientEnv);
    const env = markedEnv({ ...clientEnv, PATH: pathOutsideProject(clientEnv) });
    const [version, serves] = await Promise.all([
      versionOf(launchOf(file, ['--version'], env), HOW_TO_INSTALL),
      hasAppServer(launchOf(file, APP_SERVER, env)),
    ]);
    return { version, runners: serves ? this.capabilities.runners : ['spawn'], problem: null };
  }

  async login(): Promise<EngineLogin> {
    return LOGIN_UNKNOWN;
  }

  async models(env: Environment): Promise<ModelCatalog> {
    const { models, defaultModel } = new ZcodeSettings(env);
    return { engine: this.id, models: models.map((name) => namedModel(name, name === defaultModel)), providers: [] };
  }

  /** Only zcode knows its built-in providers' models, so a name that is not listed is left for it to judge. */
  async resolveModel(name: string | null, env: Environment): Promise<string> {
    const { models, defaultModel } = new ZcodeSettings(env);
    if (name === null || meansDefault(name)) return defaultModel;
    const wanted = name.toLowerCase();
    const listed = models.find((model) =>
      [model, selectionOf(model)?.modelId].some((form) => form?.toLowerCase() === wanted),
    );
    if (listed || selectionOf(name)) return listed ?? name;
    const usual = selectionOf(defaultModel);
    if (usual) return `${usual.providerId}/${name}`;
    throw new ZswError(
      'model_not_found',
      `zcode has no default provider for "${name}".`,
      'Write it as provider/model.',
    );
  }

  checkTools(tools: ToolLimits): void {
    deniedTools(tools);
  }

  startTurn(turn: Turn): RunningTurn {
    return runTurn(turn, this.#settings(), () => this.#require(turn.env, turn.cwd));
  }

  async close(): Promise<void> {}

  #require(env: Environment, cwd?: string): string {
    const file = env.ZSW_ZCODE_CLI ? this.locate(env) : this.#program.require(env, cwd);
    if (file) return file;
    throw new ZswError('engine_probe_failed', `ZSW_ZCODE_CLI names no file: ${env.ZSW_ZCODE_CLI}`, HOW_TO_INSTALL);
  }
}
