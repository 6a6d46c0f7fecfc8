import {
  EngineSettings,
  type EngineStatus,
  type Environment,
  type Settings,
  toFailure,
  ZswError,
} from '../contract/index.ts';
import { revisionOf } from '../system/files.ts';
import { type Adapter, BUILT_IN, customAdapter } from './adapters.ts';
import type { Engine, Probe } from './engine.ts';
import { LOGIN_UNKNOWN } from './shared/capabilities.ts';

const NO_SETTINGS = EngineSettings.parse({});

/** The built-in engines and those in the settings. None starts a process before it is used. */
export class Engines {
  readonly #settings: () => Settings;
  readonly #created = new Map<Adapter, Map<string, Engine>>();
  readonly #probes = new Map<string, Promise<Probe>>();

  constructor(settings: () => Settings) {
    this.#settings = settings;
  }

  get ids(): string[] {
    const custom = Object.entries(this.#settings().engines).filter(([, settings]) => customAdapter(settings));
    return [...new Set([...BUILT_IN.keys(), ...custom.map(([id]) => id)])];
  }

  /** What is wrong with entries under `engines` that apply to none. One may be a leftover, so no run is refused. */
  get straySettings(): { message: string; remedy: string } | null {
    const { ids } = this;
    const strays = Object.keys(this.#settings().engines).filter((id) => !ids.includes(id));
    if (strays.length === 0) return null;
    const keys = strays.map((id) => `engines.${id}`).join(', ');
    return {
      message: `In config.json, zsw ignores what names no engine: ${keys}.`,
      remedy: `Use one of ${ids.join(', ')}, or add \`command\` or \`acp\` to define an engine.`,
    };
  }

  get(name: string): Engine {
    const id = this.ids.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;
    const adapter = customAdapter(this.#settingsOf(id)) ?? BUILT_IN.get(id);
    if (!adapter) {
      throw new ZswError(
        'engine_not_found',
        `There is no engine named "${name}".`,
        `Choose one of: ${this.ids.join(', ')}.`,
      );
    }
    const created = this.#created.get(adapter) ?? new Map<string, Engine>();
    const engine = created.get(id) ?? adapter(id, () => this.#settingsOf(id));
    this.#created.set(adapter, created.set(id, engine));
    return engine;
  }

  /** Kept until the program or the engine's settings change. */
  probe(engine: Engine, env: Environment): Promise<Probe> {
    const key = this.#probeKey(engine, env);
    const probe =
      this.#probes.get(key) ??
      engine.probe(env).catch((error) => ({ version: null, runners: [], problem: toFailure(error) }));
    this.#probes.set(key, probe);
    return probe;
  }

  /** Probes afresh, so that asking is also how a user has a mended engine noticed. */
  list(env: Environment): Promise<EngineStatus[]> {
    return Promise.all(this.ids.map((id) => this.#status(id, env)));
  }

  async close(): Promise<void> {
    const engines = [...this.#created.values()].flatMap((created) => [...created.values()]);
    await Promise.all(engines.map((engine) => engine.close()));
  }

  async #status(id: string, env: Environment): Promise<EngineStatus> {
    const engine = this.get(id);
    this.#probes.delete(this.#probeKey(engine, env));
    const probe = await this.probe(engine, env);
    // One engine that cannot say must not hide the others.
    const login = probe.problem ? LOGIN_UNKNOWN : await engine.login(env).catch(() => LOGIN_UNKNOWN);
    return { id, program: engine.locate(env), capabilities: engine.capabilities, ...probe, login };
  }

  #settingsOf(id: string): EngineSettings {
    const { engines } = this.#settings();
    return (Object.hasOwn(engines, id) && engines[id]) || NO_SETTINGS;
  }

  #probeKey(engine: Engine, env: Environment): string {
    const program = engine.locate(env);
    return JSON.stringify([engine.id, program, program && revisionOf([program]), this.#settingsOf(engine.id)]);
  }
}
