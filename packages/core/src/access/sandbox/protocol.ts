import type { MessagePort, Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Environment } from '../../contract/index.ts';

/** Real paths. On Linux each of them exists. */
export interface SandboxRules {
  writable: string[];
  protected: string[];
  unreadable: string[];
  /** Exceptions to `unreadable`. */
  readable: string[];
  /** Connections need no gateway. Unix sockets stay blocked. */
  openNetwork: boolean;
}

/** Absolute paths. Only Linux needs more than the shell. */
export interface SandboxPrograms {
  shell: string;
  bwrap?: string;
  socat?: string;
}

/** What the sandbox thread does for the host. A session is named by the folder that its gateway listens in. */
export interface RuntimeCalls {
  /** Why these programs cannot make a sandbox here, or null if they can. */
  probe(programs: SandboxPrograms): Promise<string | null>;
  /** `env` says which proxy, if any, the user's own traffic goes through. */
  openGateway(session: string, env: Environment, hostSocket: string): Promise<void>;
  closeGateway(session: string): void;
  /** A shell command that runs `command` confined, with the session's gateway as its only way out. */
  wrap(session: string, command: string, rules: SandboxRules, programs: SandboxPrograms): Promise<string>;
}

export interface HostCalls {
  mayConnect(session: string, address: string): Promise<boolean>;
}

export const openThreadRpc = <Remote extends object, Local extends object>(port: MessagePort | Worker, local: Local) =>
  createBirpc<Remote, Local>(local, {
    timeout: -1,
    post: (message) => port.postMessage(message),
    on: (receive) => void port.on('message', receive),
  });

export type Unavailable = { unavailable: string };
