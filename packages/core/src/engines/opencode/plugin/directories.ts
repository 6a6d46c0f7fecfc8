import { setTimeout as delay } from 'node:timers/promises';
import type { PluginCalls } from '../protocol.ts';
import type { Client } from './client.ts';

const POLL_MS = 20;

/** OpenCode sets a plugin up each time that it opens a directory. */
const clients = new Map<string, Client>();
const disposed = new WeakSet<Client>();

export const noteOpened = (directory: string, client: Client): void => void clients.set(directory, client);

export const directoryCalls: Omit<PluginCalls, 'flush'> = {
  async deleteSession(directory, id) {
    await clients.get(directory)?.session.delete({ path: { id } });
  },

  async moveSession(directory, id) {
    const client = clients.get(directory);
    const isThere = async () => (await client?.session.get({ path: { id } }))?.data?.directory === directory;
    if (await isThere()) return true;
    const body = { sessionID: id, destination: { directory } };
    await client?._client.post({ url: '/experimental/control-plane/move-session', body });
    return isThere();
  },

  async dispose(directory) {
    const client = clients.get(directory);
    if (client && !disposed.has(client) && (await client.instance.dispose()).data) disposed.add(client);
  },

  /** OpenCode disposes only after it has answered, and until it is done a request still goes to the old instance. */
  async reopen(directory) {
    const old = clients.get(directory);
    if (!old || !disposed.has(old)) return;
    while ((await old.path.get()).data && clients.get(directory) === old) await delay(POLL_MS);
  },
};
