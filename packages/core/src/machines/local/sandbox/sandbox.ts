import type { Duplex } from 'node:stream';
import type { Environment } from '../../../contract/index.ts';
import type { Launch } from '../../../system/node.ts';
import type { Overlay } from '../../../system/workspace.ts';
import type { SandboxPrograms } from './programs.ts';

/** Where the gateway's two sockets are found on the loopback of a Linux sandbox. No known program wants these. */
export const PROXY_PORT = 29761;
export const RELAY_PORT = 29762;

/** What one command may touch. Paths are real, and the rule for the deepest one holds. On Linux each of them exists. */
export interface SandboxRules {
  cwd: string;
  writable: string[];
  protected: string[];
  unreadable: string[];
  /** Exceptions to `unreadable`, and to a private /tmp. */
  readable: string[];
  /** macOS only: where Unix sockets may be used, since no program of the user's keeps one there. */
  socketFolders: string[];
  /** Linux only: `source` is shown at `path`. */
  substitutes: { path: string; source: string; isWritable: boolean }[];
  /** Folders whose own files are hidden. On Linux their names lead to those of `target`. */
  redirects: { path: string; target: string }[];
  /** Linux only: ports on the user's machine that are not even asked for. */
  closedPorts: number[];
  /** Linux only: connections need no gateway, and so no Unix socket can be allowed. */
  openNetwork: boolean;
}

export interface SandboxOptions {
  /** An empty folder for the sandbox's own files, which commands cannot read. */
  folder: string;
  programs: SandboxPrograms;
  /** The client's, which says where the package caches are. */
  env: Environment;
  /** The top of the user's checkout. */
  project: string;
  /** Takes what commands write to package caches, and lasts between runs. */
  cacheFolder: string;
  overlays: Overlay[];
  gateway: Route;
  onClosed(): Promise<void>;
}

/** How a sandbox reaches its gateway. */
export interface Route {
  /** On Linux a socket. On macOS a loopback port, with a token since any program could connect to it. */
  proxy: string | { port: number; token: string };
  /** The socket that stands in for the host's. */
  relay: string;
  /** What makes programs use the two. */
  variables: Environment;
}

/** What a run's commands share: background processes, loopback, temporary files and package caches. */
export interface Sandbox {
  /** Where the files are that only its commands see elsewhere. */
  readonly privateFolders: string[];
  /** Whether a connection to a service on the user's machine gets through, or at least to the gateway. */
  readonly reachesServices: boolean;
  /** How to start a shell on `script`. `command` is the text that will run, which may name what it needs. */
  wrap(script: string, command: string, env: Environment, rules: SandboxRules): Promise<Launch>;
  /** Where the file is that commands see at `path` in their own /tmp, or null if they see the machine's. */
  privateFile(path: string): string | null;
  /** Makes a path read-only for the commands that are running, after what was there has been replaced. */
  protect(path: string): void;
  /** Reaches a server that a command has started. */
  connect(port: number): Duplex;
  /** Puts a real copy in an overlay's place, with the run's writes in it. */
  copyOverlay(overlay: Overlay): Promise<void>;
  close(): Promise<void>;
}
