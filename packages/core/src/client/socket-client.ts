import { once } from 'node:events';
import { connect } from 'node:net';
import type { Call, Environment, Failure, FeedEvent, HostConnection, HostStatus } from '../contract/index.ts';
import { VERSION } from '../contract/version.ts';
import { openRpc } from '../system/rpc.ts';

export interface Client extends HostConnection {
  host: HostStatus;
  /** Settles when either side hangs up. */
  closed: Promise<void>;
  close(): void;
}

const HOST_GONE: Failure = {
  code: 'host_unavailable',
  message: 'The zsw host stopped.',
  remedy: 'Try again. Runs that were live are kept, and `zsw resume --id ID` carries one on.',
};

/** No socket, one left by a dead host, or a host that hung up on its way out. */
const NO_HOST = new Set(['ENOENT', 'ECONNREFUSED', 'ECONNRESET', HOST_GONE.code]);

/** Null if no host is listening. */
export async function connectToSocket(path: string, env: Environment): Promise<Client | null> {
  const socket = connect(path);
  const listeners = new Set<(event: FeedEvent) => void>();
  const feed = (event: FeedEvent): void => {
    for (const listener of listeners) listener(event);
  };
  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  try {
    await once(socket, 'connect');
    const peer = openRpc<{ call(name: string, input: unknown): unknown }>(socket, { feed }, HOST_GONE);
    const call = peer.call as Call;
    return {
      host: await call('host.hello', { version: VERSION, env }),
      call,
      onFeed(listener) {
        listeners.add(listener);
        return () => listeners.delete(listener);
      },
      closed,
      close: () => socket.destroy(),
    };
  } catch (error) {
    socket.destroy();
    if (NO_HOST.has((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}
