import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { isLive, VERSION } from '../contract/index.ts';
import { type DataPaths, usableSocket } from '../system/paths.ts';
import { ClientConnection } from './client-connection.ts';
import { createHandlers } from './handlers/index.ts';
import type { Host, HostOptions } from './index.ts';
import { recover } from './recover.ts';
import { closeServices, createServices, type HostControl } from './services.ts';

const HEADLESS_IDLE_MS = 5 * 60_000;

/** The life of a host that holds the lock: recover, listen, and in the end put everything away. */
export async function serve({ kind, env }: HostOptions, paths: DataPaths, releaseLock: () => void): Promise<Host> {
  const startedAt = Date.now();
  const clients = new Set<ClientConnection>();
  const liveRuns = new Set<string>();
  const stopRequested = Promise.withResolvers<void>();
  const control: HostControl = {
    status: () => ({ pid: process.pid, kind, version: VERSION, startedAt, liveRuns: liveRuns.size }),
    stop: stopRequested.resolve,
  };
  const services = createServices(paths, env, control);
  const handlers = createHandlers(services);

  const idleTimer = setTimeout(() => {
    const isIdle = clients.size + liveRuns.size + services.previews.count === 0 && !services.patches.background.isBusy;
    if (kind === 'headless' && isIdle) control.stop();
  }, HEADLESS_IDLE_MS);
  services.previews.on('ended', () => idleTimer.refresh());
  services.patches.background.on('ended', () => idleTimer.refresh());
  services.store.runs.on('changed', ({ id, parentId, status }) => {
    if (isLive(status) && !liveRuns.has(parentId ?? '')) liveRuns.add(id);
    else if (liveRuns.delete(id)) idleTimer.refresh();
  });

  const server = createServer((socket) => {
    const client = new ClientConnection(socket, handlers, services);
    clients.add(client);
    socket.once('close', () => {
      clients.delete(client);
      idleTimer.refresh();
    });
  });

  const stopped = stopRequested.promise.then(async () => {
    clearTimeout(idleTimer);
    server.close();
    try {
      await Promise.all([...clients].map((client) => client.finishCommands()));
      await closeServices(services);
    } finally {
      releaseLock();
      // Last, so that to a client, a closed line means that a new host can start.
      for (const client of clients) client.hangUp();
    }
  });
  const stop = (): Promise<void> => {
    control.stop();
    return stopped;
  };

  try {
    await recover(services, env);
    if (process.platform !== 'win32') rmSync(paths.socket, { force: true });
    await once(server.listen(usableSocket(paths)), 'listening');
    if (process.platform !== 'win32') chmodSync(paths.socket, 0o600);
  } catch (error) {
    await stop();
    throw error;
  }
  return { stop, stopped };
}
