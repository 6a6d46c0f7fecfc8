// Seatbelt judges paths and has no namespaces: a run shares /tmp and loopback with the machine.
import { connect } from 'node:net';
import { cachesOf, movedCacheVariables, seedMovedCaches } from './caches.ts';
import type { RuntimeCalls } from './protocol.ts';
import type { Sandbox, SandboxOptions } from './sandbox.ts';

export function openMacSandbox(options: SandboxOptions, wrapForMacOS: RuntimeCalls['wrapForMacOS']): Sandbox {
  const { programs, project, cacheFolder, gateway } = options;
  const caches = cachesOf(options.env, project);
  return {
    privateFolders: [],
    reachesServices: true,
    async wrap(script, command, env, rules) {
      const withCaches = { ...rules, writable: [...rules.writable, cacheFolder] };
      const seeding = seedMovedCaches(caches, cacheFolder, project, command);
      const wrapped = await wrapForMacOS(seeding + script, programs.shell, withCaches, gateway);
      const variables = { ...movedCacheVariables(caches, cacheFolder), ...gateway.variables };
      return { file: '/bin/sh', args: ['-c', `exec ${wrapped}`], env: { ...env, ...variables } };
    },
    privateFile: () => null,
    protect() {},
    connect: (port) => connect({ host: 'localhost', port, allowHalfOpen: true }),
    copyOverlay: async () => {},
    close: options.onClosed,
  };
}
