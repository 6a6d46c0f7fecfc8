import { isLive, type PatchSummary, type patchCalls, ZswError } from '../../contract/index.ts';
import type { Handlers, Services } from '../services.ts';

/** The patches of a workflow's agents, as one. */
function sumOf(summaries: PatchSummary[]): PatchSummary {
  const total = (count: 'files' | 'added' | 'removed'): number => summaries.reduce((sum, each) => sum + each[count], 0);
  const telling = summaries.find(({ partlyApplied }) => partlyApplied) ?? (summaries[0] as PatchSummary);
  return { ...telling, files: total('files'), added: total('added'), removed: total('removed') };
}

export const patchHandlers = ({ store, patches, agents }: Services): Handlers<typeof patchCalls> => ({
  async 'patches.files'(request, { env }) {
    await patches.refresh([request.id], env);
    return patches.review.files(request, env);
  },
  'patches.diff': (request, { env }) => patches.review.diff(request, env),
  'patches.read': (request) => patches.review.read(request),
  'patches.preview': ({ id }, { env }) => patches.forecast.preview(id, env),
  'patches.conflicts': ({ id }, { env }) => patches.forecast.conflicts(id, env),
  'patches.collisions': ({ ids }, { env }) => patches.forecast.collisions(ids, env),
  'patches.stop': ({ landingId }) => patches.landing.stop(landingId),
  'patches.ledger': (request) => patches.landing.history.entries(request),
  'patches.copyReplaced': (request, { env }) => patches.landing.history.copyReplaced(request, env),
  'patches.undoEntry': ({ entry }, { env }) => patches.landing.undo({ entry }, env),

  async 'patches.undo'({ id }, { env }) {
    const ids = await patches.ownersOf(id, env, ({ state, partlyApplied }) => state === 'applied' || partlyApplied);
    return patches.landing.undo({ ids }, env);
  },

  async 'patches.discard'({ id }, { env }) {
    const ids = await patches.ownersOf(id, env, ({ state }) => state === 'pending');
    await patches.refresh(ids, env);
    return sumOf(ids.map((each) => patches.discard(each)));
  },

  async 'patches.restore'({ id }, { env }) {
    const ids = await patches.ownersOf(id, env, ({ state }) => state === 'discarded');
    return sumOf(ids.map((each) => patches.restore(each)));
  },

  async 'patches.apply'(asked, caller) {
    const owners = asked.ids.map((id) => patches.ownersOf(id, caller.env, ({ state }) => state !== 'discarded'));
    const request = { ...asked, ids: (await Promise.all(owners)).flat() };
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
