import type { previewCalls } from '../../contract/index.ts';
import { unlessAborted } from '../../system/abort.ts';
import type { Handlers, Services } from '../services.ts';

export const previewHandlers = ({ store, previews }: Services): Handlers<typeof previewCalls> => ({
  // A preview belongs to the host, so it goes on starting if the client leaves.
  'previews.open': ({ id, port }, { env, signal }) => unlessAborted(previews.open(id, port, env), signal),
  'previews.stop': async ({ id }) => ({ stopped: await previews.stop(store.runs.get(id).id) }),
  'previews.inspect': ({ id }) => previews.inspect(id),
});
