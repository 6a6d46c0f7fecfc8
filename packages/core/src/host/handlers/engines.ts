import { type engineCalls, ZswError } from '../../contract/index.ts';
import type { Engine } from '../../engines/engine.ts';
import { projectOf } from '../../system/project.ts';
import type { Handlers, Services } from '../services.ts';

export function engineHandlers({ engines, store, sample }: Services): Handlers<typeof engineCalls> {
  const engineOf = (id?: string): Engine => engines.get(id ?? store.settings.read().defaultEngine);
  return {
    'engines.list': (_, { env }) => Promise.all(engines.ids.map((id) => engines.status(id, env))),

    'engines.models': async ({ engine, cwd }, { env }) =>
      engineOf(engine).models(cwd ? await sample.engineEnv(projectOf(cwd), env) : env),

    async 'engines.connect'({ engine, connection }, { env }) {
      const chosen = engineOf(engine);
      if (!chosen.connect) {
        throw new ZswError(
          'not_supported',
          `zsw cannot set up ${chosen.id}.`,
          'Log in with its own program: see `zsw doctor`.',
        );
      }
      await chosen.connect(connection, env);
      return chosen.models(env);
    },
  };
}
