import type { engineCalls } from '../../contract/index.ts';
import type { Engine } from '../../engines/engine.ts';
import { projectOf } from '../../system/project.ts';
import type { Handlers, Services } from '../services.ts';

export function engineHandlers({ engines, store, sample }: Services): Handlers<typeof engineCalls> {
  const engineOf = (id?: string): Engine => engines.get(id ?? store.settings.read().defaultEngine);
  return {
    'engines.models': async ({ engine, cwd }, { env }) =>
      engineOf(engine).models(cwd ? await sample.engineEnv(projectOf(cwd), env) : env),

    async 'engines.connect'({ engine, connection }, { env }) {
      await engineOf(engine).connect(connection, env);
      return engineOf(engine).models(env);
    },
  };
}
