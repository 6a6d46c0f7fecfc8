import {
  type EngineCapabilities,
  type EngineLogin,
  type EngineSettings,
  type Environment,
  type ModelCatalog,
  ZswError,
} from '../../contract/index.ts';
import type { Launch } from '../../system/node.ts';
import { secretsIn } from '../../system/redactor.ts';
import { requestFailure } from '../acp/failures.ts';
import type { Engine, Handover, Probe, RunningTurn, ToolLimits, Turn } from '../engine.ts';
import { COMPLETE, LOGIN_UNKNOWN } from '../shared/capabilities.ts';
import { namedModel, pickModel } from '../shared/models/names.ts';
import { type Lease, ProcessPool } from '../shared/processes/process-pool.ts';
import { Program } from '../shared/processes/program.ts';
import { toolPolicy } from '../shared/tools/limits.ts';
import { HOW_TO_LOG_IN } from './progress.ts';
import { type Equipment, PLAIN } from './protocol.ts';
import { OpenCodeServer } from './server.ts';
import { environmentOf, withEquipment, withUsefulTrust } from './settings.ts';
import { openInterface } from './take-over.ts';
import { runTurn } from './turn.ts';

export class OpenCodeEngine implements Engine {
  readonly id = 'opencode';
  readonly capabilities: EngineCapabilities = {
    ...COMPLETE,
    runners: ['appserver'],
    thinking: false,
    schema: 'prompt',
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
    return LOGIN_UNKNOWN;
  }

  async models(env: Environment): Promise<ModelCatalog> {
    const { worker, release } = this.#lease(env, false, PLAIN);
    const offered = await worker
      .models()
      .catch((error) => Promise.reject(ZswError.from(requestFailure('OpenCode', error, HOW_TO_LOG_IN, secretsIn(env)))))
      .finally(release);
    const models = (offered?.choices ?? []).map((name) => namedModel(name, name === offered?.current));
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

  startTurn(given: Turn): RunningTurn {
    const turn = withUsefulTrust(given);
    return runTurn(turn, (equipment) => this.#lease(turn.env, turn.projectTrusted, equipment, turn.cwd));
  }

  /** The resident process reads a conversation afresh for each turn, so it has nothing to let go of. */
  async takeOver(given: Handover): Promise<Launch> {
    const handover = withUsefulTrust(given);
    const { env, projectTrusted, cwd } = handover;
    // Shows that the plugin loads, which cannot be asked of the interface.
    await this.models(env);
    return openInterface(this.#program.require(env, cwd), {
      ...handover,
      env: environmentOf(env, projectTrusted, cwd),
    });
  }

  async deleteSession(session: string, env: Environment): Promise<void> {
    const { worker, release } = this.#lease(env, false, PLAIN);
    await worker.deleteSession(session).finally(release);
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #lease(env: Environment, projectTrusted: boolean, equipment: Equipment, cwd?: string): Lease<OpenCodeServer> {
    const stamped = withEquipment(environmentOf(env, projectTrusted, cwd), equipment);
    const lease = this.#pool.lease(stamped, this.#program.require(env, cwd));
    lease.worker.link.equipment = equipment;
    return lease;
  }
}
