import type { consoleCalls } from '../../contract/index.ts';
import type { Handlers, Services } from '../services.ts';

export const consoleHandlers = ({ store: { runs }, consoles }: Services): Handlers<typeof consoleCalls> => ({
  'console.write': ({ id, keys }) => consoles.write(id, keys),
  'console.resize': ({ id, ...size }) => consoles.resize(id, size),

  async 'console.open'({ id, kind, ...size }, { env, signal }) {
    await consoles.open(id, kind, size, env, signal);
    return runs.get(id);
  },

  async 'console.close'({ id }) {
    await consoles.close(id);
    return runs.get(id);
  },

  async 'console.wait'({ id }, { viewer }) {
    await consoles.ended(id);
    viewer.flush();
    return runs.get(id);
  },
});
