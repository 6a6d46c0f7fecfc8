import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { join } from 'node:path';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import {
  buildJavaToolOptions,
  getJavaProxyAgentJarPathAsync,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/java-proxy-agent.js';
import {
  canonicalizeHost,
  isValidHost,
  resolveParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import { generateProxyEnvVars } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js';
import type { Environment } from '../../../contract/index.ts';
import { createHostRelay } from './host-relay.ts';
import { PROXY_PORT, RELAY_PORT, type Route } from './sandbox.ts';

export interface Gateway {
  route: Route;
  close(): void;
}

type MayConnect = (address: string) => Promise<boolean>;

function createProxy(env: Environment, mayConnect: MayConnect, proxyAuthToken: string | undefined): Server {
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
  return server;
}

/** On macOS the runtime sets these itself, with the rest of its wrapping. */
async function linuxVariables(env: Environment): Promise<Environment> {
  const assignments = generateProxyEnvVars(PROXY_PORT, RELAY_PORT, undefined, undefined, true);
  const agentJarPath = (await getJavaProxyAgentJarPathAsync()) ?? undefined;
  return {
    ...Object.fromEntries(assignments.map((assignment) => assignment.split(/=(.*)/s, 2))),
    JAVA_TOOL_OPTIONS: buildJavaToolOptions({ agentJarPath, inherited: env.JAVA_TOOL_OPTIONS }) ?? '',
    ZSW_HOST_RELAY: String(RELAY_PORT),
  };
}

/** A run's ways out of its sandbox. Each run has its own, so a connection cannot be put down to another. */
export async function openGateway(
  folder: string,
  env: Environment,
  hostSocket: string,
  mayConnect: MayConnect,
): Promise<Gateway> {
  // On macOS the proxy is on a loopback port, which any program could connect to.
  const proxyAuthToken = process.platform === 'linux' ? undefined : randomBytes(16).toString('hex');
  const [proxyPath, relayPath] = [join(folder, 'proxy'), join(folder, 'host')];
  const proxy = createProxy(env, mayConnect, proxyAuthToken);
  const servers = [
    proxy.listen(proxyAuthToken ? { host: '127.0.0.1', port: 0 } : { path: proxyPath }),
    createHostRelay(hostSocket).listen(relayPath),
  ];
  const sockets = new Set<Socket>();
  for (const server of servers)
    server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  await Promise.all(servers.map((server) => once(server, 'listening')));

  const { port } = proxy.address() as AddressInfo;
  return {
    route: proxyAuthToken
      ? { proxy: { port, token: proxyAuthToken }, relay: relayPath, variables: { ZSW_HOST_RELAY: relayPath } }
      : { proxy: proxyPath, relay: relayPath, variables: await linuxVariables(env) },
    close() {
      for (const server of servers) server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
