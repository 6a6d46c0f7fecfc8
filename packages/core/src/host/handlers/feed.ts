import { type feedCalls, ZswError } from '../../contract/index.ts';
import type { Handlers, Services } from '../services.ts';

export const feedHandlers = ({ store, agents }: Services): Handlers<typeof feedCalls> => ({
  'feed.watch'({ watchId, topic }, { viewer, env }) {
    if (topic.name === 'console' && env.ZSW_NESTED) {
      const message = "An agent that zsw started may not use the user's terminal (ZSW_NESTED is set).";
      throw new ZswError('nested_call', message, 'Do the work in this agent, or ask whoever started it.');
    }
    viewer.watch(watchId, topic);
  },
  'feed.unwatch': ({ watchId }, { viewer }) => viewer.unwatch(watchId),
  'transcript.read': ({ id, before }) => store.logs.page(store.runs.get(id).id, before),
  'terminal.resize': ({ id, columns, rows }) => agents.resize(id, columns, rows),
});
