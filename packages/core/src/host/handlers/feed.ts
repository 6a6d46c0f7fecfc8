import type { feedCalls } from '../../contract/index.ts';
import type { Handlers, Services } from '../services.ts';

export const feedHandlers = ({ store, agents }: Services): Handlers<typeof feedCalls> => ({
  'feed.watch': ({ watchId, topic }, { viewer }) => viewer.watch(watchId, topic),
  'feed.unwatch': ({ watchId }, { viewer }) => viewer.unwatch(watchId),
  'transcript.read': ({ id, before }) => store.logs.page(store.runs.get(id).id, before),
  'terminal.resize': ({ id, columns, rows }) => agents.resize(id, columns, rows),
});
