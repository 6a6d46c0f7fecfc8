// The package's SandboxManager serves one directory and one proxy per process, and cannot say which command made a
// connection. So this uses the modules beneath it, and package.json pins the version.
import type { MessagePort } from 'node:worker_threads';
import { getApplySeccompBinaryPath } from '@anthropic-ai/sandbox-runtime/dist/sandbox/generate-seccomp-filter.js';
import { getJavaProxyAgentJarPathAsync } from '@anthropic-ai/sandbox-runtime/dist/sandbox/java-proxy-agent.js';
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { type Gateway, openGateway } from './gateway.ts';
import { type HostCalls, openThreadRpc, type RuntimeCalls } from './protocol.ts';
import type { Route, SandboxRules } from './sandbox.ts';

const MAX_LOOK_UPS = 10;
const MACOS_DEVICES = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/tty', '/dev/dtracehelper'];

async function wrapForMacOS(script: string, shell: string, rules: SandboxRules, route: Route | null): Promise<string> {
  const { port, token } = typeof route?.proxy === 'object' ? route.proxy : { port: undefined, token: undefined };
  const parameters = {
    command: script,
    binShell: shell,
    needsNetworkRestriction: true,
    httpProxyPort: port,
    socksProxyPort: port,
    proxyAuthToken: token,
    allowUnixSockets: route ? [route.relay, ...rules.socketFolders] : [],
    allowLocalBinding: true,
    allowPty: true,
    javaAgentJarPath: (await getJavaProxyAgentJarPathAsync()) ?? undefined,
    readConfig: {
      denyOnly: [],
      literalDenyOnly: [...rules.unreadable, ...rules.redirects.map(({ path }) => path)],
      literalAllowWithinDeny: rules.readable,
    },
    writeConfig: {
      allowOnly: MACOS_DEVICES,
      literalAllowOnly: rules.writable,
      denyWithinAllow: [],
      literalDenyWithinAllow: rules.protected,
      // At this level the flag opens nothing. It turns off the runtime's shared TMPDIR and its own list of protected
      // files, which follows the host's directory.
      allowByDefault: true as const,
    },
  };
  // The runtime gives `which` one second to find the shell that we name, and a busy machine can take longer.
  for (let tries = 1; ; tries++) {
    try {
      return wrapCommandWithSandboxMacOS(parameters);
    } catch (error) {
      if (tries === MAX_LOOK_UPS || !/^Shell .* not found/.test((error as Error).message)) throw error;
    }
  }
}

/** Runs on a thread of its own: the runtime makes blocking calls, and commands' downloads pass through its proxy. */
export function serveSandboxRuntime(port: MessagePort): void {
  const gateways = new Map<string, Gateway>();
  const host = openThreadRpc<HostCalls, RuntimeCalls>(port, {
    wrapForMacOS,
    socketFilter() {
      const program = getApplySeccompBinaryPath();
      if (!program) throw new Error(`there is no socket filter for ${process.arch} processors`);
      return program;
    },
    async openGateway(folder, env, hostSocket): Promise<Route> {
      const gateway = await openGateway(folder, env, hostSocket, (address) => host.mayConnect(folder, address));
      gateways.set(folder, gateway);
      return gateway.route;
    },
    closeGateway(folder) {
      gateways.get(folder)?.close();
      gateways.delete(folder);
    },
  });
}
