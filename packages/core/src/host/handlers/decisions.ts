import type { decisionCalls } from '../../contract/index.ts';
import { Picks } from '../picks.ts';
import type { Handlers, Services } from '../services.ts';

export function decisionHandlers(services: Services): Handlers<typeof decisionCalls> {
  const { patches } = services;
  const picks = new Picks(services);
  return {
    'patches.accept': (request, { env }) => patches.acceptances.accept(request, env),
    'patches.unaccept': ({ id }) => patches.acceptances.unaccept(id),
    'patches.acceptance': ({ id }) => patches.acceptances.find(id),
    'patches.pick': ({ id }, caller) => picks.pick(id, caller),
    'patches.unpick': ({ id }, caller) => picks.unpick(id, caller),
    'landings.start': (request, { env }) => patches.background.start(request, env),
    'landings.list': () => patches.background.list(),
    'landings.runs': ({ subject }) => patches.background.runsOf(subject),
    'landings.dismiss': ({ subject }) => patches.background.dismiss(subject),
  };
}
