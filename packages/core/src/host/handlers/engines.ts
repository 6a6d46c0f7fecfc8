import { route } from '../../agents/index.ts';
import { type Environment, type engineCalls, type ModelCatalog, ZswError } from '../../contract/index.ts';
import type { Engine } from '../../engines/engine.ts';
import { projectOf } from '../../system/project.ts';
import type { Handlers, Services } from '../services.ts';

export function engineHandlers({ engines, store, sample }: Services): Handlers<typeof engineCalls> {
  /** Without an id, the one that a run would get, which is pi if it stands in for the default. */
  async function engineOf(id: string | undefined, env: Environment): Promise<Engine> {
    return id ? engines.get(id) : (await route(engines, {}, store.settings.read(), env)).engine;
  }

  /** The default is the model that a run would get, so the setting outranks the engine's own choice. */
  async function catalogOf(engine: Engine, env: Environment): Promise<ModelCatalog> {
    const catalog = await engine.models(env);
    const { model } = store.settings.read().engines[engine.id] ?? {};
    if (!model) return catalog;
    // A setting that names no model fails each start, whose remedy is to read this list.
    const name = await engine.resolveModel(model, env).catch(() => null);
    return { ...catalog, models: catalog.models.map((each) => ({ ...each, isDefault: each.name === name })) };
  }

  return {
    'engines.list': (_, { env }) => engines.list(env),
    'engines.capabilities': async ({ engine }, { env }) => (await engineOf(engine, env)).capabilities,

    'engines.models': async ({ engine, cwd }, { env }) =>
      catalogOf(await engineOf(engine, env), cwd ? await sample.engineEnv(projectOf(cwd), env) : env),

    async 'engines.connect'({ engine, connection }, { env }) {
      const chosen = await engineOf(engine, env);
      if (!chosen.connect) {
        throw new ZswError(
          'not_supported',
          `zsw cannot set up ${chosen.id}.`,
          'Log in with its own program: see `zsw doctor`.',
        );
      }
      await chosen.connect(connection, env);
      return catalogOf(chosen, env);
    },
  };
}
