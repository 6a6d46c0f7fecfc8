// The package's SandboxManager serves one directory and one proxy per process, and cannot say which command made a
// connection. So this uses the modules beneath it, and package.json pins the version.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { MessagePort } from 'node:worker_threads';
import { getApplySeccompBinaryPath } from '@anthropic-ai/sandbox-runtime/dist/sandbox/generate-seccomp-filter.js';
import { getJavaProxyAgentJarPathAsync } from '@anthropic-ai/sandbox-runtime/dist/sandbox/java-proxy-agent.js';
import { wrapCommandWithSandboxLinux } from '@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js';
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { type Gateway, openGateway } from './gateway.ts';
import {
  type HostCalls,
  openThreadRpc,
  type RuntimeCalls,
  type SandboxPrograms,
  type SandboxRules,
} from './protocol.ts';

const PROBE_TIMEOUT_MS = 30_000;
const MAX_LOOK_UPS = 10;
const MACOS_DEVICES = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/tty', '/dev/dtracehelper'];
const NO_RULES: SandboxRules = { writable: [], protected: [], unreadable: [], readable: [], openNetwork: false };

async function wrap(command: string, rules: SandboxRules, programs: SandboxPrograms, gateway?: Gateway) {
  const isLinux = process.platform === 'linux';
  const common = {
    ...(!rules.openNetwork && gateway?.route),
    command,
    binShell: programs.shell,
    needsNetworkRestriction: !rules.openNetwork,
    javaAgentJarPath: (await getJavaProxyAgentJarPathAsync()) ?? undefined,
    readConfig: { denyOnly: [], literalDenyOnly: rules.unreadable, literalAllowWithinDeny: rules.readable },
    writeConfig: {
      allowOnly: isLinux ? [] : MACOS_DEVICES,
      literalAllowOnly: rules.writable,
      denyWithinAllow: [],
      literalDenyWithinAllow: rules.protected,
      // At this level the flag opens nothing. It turns off the runtime's shared TMPDIR and its own list of protected
      // files, which follows the host's directory and would be created there as empty files.
      allowByDefault: true as const,
    },
  };
  return despiteSlowLookUp(() =>
    isLinux
      ? wrapCommandWithSandboxLinux({ ...common, bwrapPath: programs.bwrap, socatPath: programs.socat })
      : wrapCommandWithSandboxMacOS({ ...common, allowLocalBinding: true, allowPty: true }),
  );
}

/** The runtime gives `which` one second to find the shell that we name, and a busy machine can take longer. */
async function despiteSlowLookUp(attempt: () => string | Promise<string>): Promise<string> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === MAX_LOOK_UPS || !/^Shell .* not found/.test((error as Error).message)) throw error;
    }
  }
}

async function probe(programs: SandboxPrograms): Promise<string | null> {
  // Without this filter a command could open the host's socket.
  if (process.platform === 'linux' && !getApplySeccompBinaryPath())
    return `There is no socket filter for ${process.arch} processors.`;
  try {
    const trial = await wrap('true', NO_RULES, programs);
    await promisify(execFile)('/bin/sh', ['-c', trial], { cwd: '/', timeout: PROBE_TIMEOUT_MS });
    return null;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    return `It failed to start (${(stderr ?? message).trim().split('\n')[0] || 'no reason given'}).`;
  }
}

/** Runs on a thread of its own: the runtime makes blocking calls, and commands' downloads pass through its proxy. */
export function serveSandboxRuntime(port: MessagePort): void {
  const gateways = new Map<string, Gateway>();
  const host = openThreadRpc<HostCalls, RuntimeCalls>(port, {
    probe,
    wrap: (session, command, rules, programs) => wrap(command, rules, programs, gateways.get(session)),
    async openGateway(session, env, hostSocket): Promise<void> {
      gateways.set(
        session,
        await openGateway(session, env, hostSocket, (address) => host.mayConnect(session, address)),
      );
    },
    closeGateway(session) {
      gateways.get(session)?.close();
      gateways.delete(session);
    },
  });
}
