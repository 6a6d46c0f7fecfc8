import { isLive, type patchCalls, ZswError } from '../../contract/index.ts';
import type { Handlers, Services } from '../services.ts';

export const patchHandlers = ({ store, patches, agents }: Services): Handlers<typeof patchCalls> => ({
  'patches.files': (request, { env }) => patches.review.files(request, env),
  'patches.diff': (request, { env }) => patches.review.diff(request, env),
  'patches.read': (request) => patches.review.read(request),
  'patches.preview': ({ id }, { env }) => patches.forecast.preview(id, env),
  'patches.collisions': ({ ids }, { env }) => patches.forecast.collisions(ids, env),
  'patches.stop': ({ landingId }) => patches.landing.stop(landingId),
  'patches.undo': ({ id }, { env }) => patches.landing.undo(id, env),
  'patches.discard': ({ id }) => patches.discard(id),
  'patches.restore': ({ id }) => patches.restore(id),

  'patches.apply'(request, caller) {
    if (!request.version) patches.assertAnyChanges(request.ids);
    return patches.landing.apply(request, caller);
  },

  async 'patches.redo'({ id }, { env }) {
    if (isLive(store.runs.get(id, 'agent').status)) {
      throw new ZswError('wrong_status', `${id} is still working.`, `Wait for it: \`zsw wait --id ${id}\`.`);
    }
    const { conflicts, instructions } = await patches.redo(id, env);
    if (instructions) await agents.message(id, instructions, env);
    return { conflicts };
  },
});
