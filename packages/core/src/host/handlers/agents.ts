import type { agentCalls } from '../../contract/index.ts';
import type { Handlers, Services } from '../services.ts';

export const agentHandlers = ({ agents }: Services): Handlers<typeof agentCalls> => ({
  'agents.start': (request, { env }) => agents.start(request, env),
  'agents.attempt': ({ attempts, models, ...request }, { env }) => agents.attempt(request, attempts, models, env),
  'agents.message': ({ id, text }, { env }) => agents.message(id, text, env),
  'agents.resume': ({ id }, { env }) => agents.resume(id, env),
});
