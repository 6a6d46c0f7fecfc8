import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo, Socket } from 'node:net';
import { join } from 'node:path';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import {
  canonicalizeHost,
  isValidHost,
  resolveParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import type { Environment } from '../../contract/index.ts';

export interface SessionProxy {
  /** How a sandbox reaches it, in the sandbox runtime's terms. */
  route: {
    httpSocketPath?: string;
    socksSocketPath?: string;
    httpProxyPort?: number;
    socksProxyPort?: number;
    proxyAuthToken?: string;
  };
  close(): void;
}

/** Each run has a proxy of its own, so a connection cannot be put down to another run. */
export async function startProxy(
  folder: string,
  env: Environment,
  mayConnect: (address: string) => Promise<boolean>,
): Promise<SessionProxy> {
  // On macOS it is a loopback port, which any program could connect to.
  const proxyAuthToken = process.platform === 'linux' ? undefined : randomBytes(16).toString('hex');
  const server = createHttpProxyServer({
    proxyAuthToken,
    // Keeps a name that the user allowed from leading to this machine or to a cloud's metadata service.
    lookupFor: createResolvedAddressGuard().lookupFor,
    parentProxy: resolveParentProxy({
      http: env.HTTP_PROXY ?? env.http_proxy,
      https: env.HTTPS_PROXY ?? env.https_proxy,
      noProxy: env.NO_PROXY ?? env.no_proxy,
    }),
    filter(port, host) {
      const name = isValidHost(host) && canonicalizeHost(host);
      return !!name && mayConnect(`${name.includes(':') ? `[${name}]` : name}:${port}`);
    },
  });
  // The user may take any time to answer, and Node would drop an upload after five minutes.
  server.requestTimeout = 0;
  // `closeAllConnections` leaves out tunnels.
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));

  const socketPath = join(folder, 'proxy');
  await once(server.listen(proxyAuthToken ? { host: '127.0.0.1', port: 0 } : { path: socketPath }), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    route: proxyAuthToken
      ? { httpProxyPort: port, socksProxyPort: port, proxyAuthToken }
      : { httpSocketPath: socketPath, socksSocketPath: socketPath },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
