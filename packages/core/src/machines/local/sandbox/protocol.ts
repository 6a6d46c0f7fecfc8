import type { MessagePort, Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Environment } from '../../../contract/index.ts';
import type { Route, SandboxRules } from './sandbox.ts';

/** What the sandbox thread does for the host. A gateway is named by the folder that it listens in. */
export interface RuntimeCalls {
  /** `env` says which proxy, if any, the user's own traffic goes through. */
  openGateway(folder: string, env: Environment, hostSocket: string): Promise<Route>;
  closeGateway(folder: string): void;
  /** A shell command that runs `script` under Seatbelt. */
  wrapForMacOS(script: string, shell: string, rules: SandboxRules, route: Route | null): Promise<string>;
  /** The program that runs another with Unix sockets blocked. */
  socketFilter(): string;
}

export interface HostCalls {
  mayConnect(folder: string, address: string): Promise<boolean>;
}

export const openThreadRpc = <Remote extends object, Local extends object>(port: MessagePort | Worker, local: Local) =>
  createBirpc<Remote, Local>(local, {
    timeout: -1,
    post: (message) => port.postMessage(message),
    on: (receive) => void port.on('message', receive),
  });
