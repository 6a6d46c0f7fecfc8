import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Environment, ZswError } from '../../contract/index.ts';
import { makeFolder } from '../../system/folders.ts';
import type { CommandLaunch, EngineNeeds } from '../../system/guard.ts';
import type { Launch } from '../../system/node.ts';
import type { Boundary } from '../boundary.ts';
import { withGitConfig } from '../environment.ts';
import { findSandboxPrograms } from '../programs.ts';
import { entryAt, isWithin, realPath } from '../real-path.ts';
import { sandboxGitSettings } from './git-settings.ts';
import type { SandboxRules, Unavailable } from './protocol.ts';
import type { Runtime, Sandboxes } from './sandboxes.ts';
import { Strays } from './strays.ts';

interface SessionOptions {
  boundary: Boundary;
  clientEnv: Environment;
  canWrite: boolean;
  /** Writable even without `canWrite`, unless one has become a link. */
  runFolders: string[];
  /** Where to keep what is moved out of a protected path. */
  runDir: string;
  warn(text: string): void;
  mayConnect(address: string, signal: AbortSignal): Promise<boolean>;
}

type EnginePaths = Pick<EngineNeeds, 'state' | 'settings'>;

/**
 * The command travels in a variable, so that one wrapping serves all of a run's commands. The other
 * variables name a SOCKS proxy, which a gateway does not have.
 */
const RUN_COMMAND = 'set -- "$ZSW_COMMAND"; unset ZSW_COMMAND FTP_PROXY ftp_proxy RSYNC_PROXY; exec "$BASH" -c "$1"';

/** These tools fail when they cannot write their cache, and the user's own is not for a run to change. */
const CACHE_VARIABLES = ['npm_config_cache', 'YARN_CACHE_FOLDER', 'GOCACHE', 'PIP_CACHE_DIR', 'UV_CACHE_DIR'];

/** With an empty cache, even `npm test` would ask the user for the network, only to look for a newer npm. */
const NO_UPDATE_CHECKS = { npm_config_update_notifier: 'false', PIP_DISABLE_PIP_VERSION_CHECK: '1' };

const BLOCKED =
  /read-only file system|operation not permitted|permission denied|resource busy|\bE(ROFS|PERM|ACCES|BUSY)\b/i;

const exists = (path: string): boolean => !!entryAt(path);

/** One run's sandbox, from its first command until its guard closes. */
export class SandboxSession {
  /** The run's private TMPDIR. */
  readonly temp: string;
  readonly #sandboxes: Sandboxes;
  readonly #options: SessionOptions;
  readonly #folder: string;
  /** Files for commands to read but not change. */
  readonly #fixed: string;
  readonly #running = new Set<string>();
  /** The user's answers, which hold for as long as some command is running. */
  #connections = {
    answers: new Map<string, Promise<boolean>>(),
    denied: new Set<string>(),
    over: new AbortController(),
  };
  #gateway: { runtime: Runtime; ready: Promise<void> } | undefined;
  #wrapping: { key: string; script: Promise<string>; gitSettings: [string, string][] } | undefined;
  readonly #strays: Strays;
  /** For the next command that finishes to pass on to the model. */
  readonly #notes = new Set<string>();
  #holdsEngine = false;
  #closed: Promise<void> | undefined;

  constructor(sandboxes: Sandboxes, options: SessionOptions) {
    this.#sandboxes = sandboxes;
    this.#options = options;
    this.#folder = sandboxes.join(this);
    this.#strays = new Strays(options.runDir, (note) => {
      this.#notes.add(note);
      options.warn(note);
    });
    this.temp = join(this.#folder, 'tmp');
    this.#fixed = join(this.#folder, 'etc');
    for (const folder of [this.temp, this.#fixed]) mkdirSync(folder, { recursive: true });
  }

  async prepare(commandId: string, command: string, env: Environment): Promise<CommandLaunch | Unavailable> {
    const launch = await this.#confine(RUN_COMMAND, { ...env, ZSW_COMMAND: command }, null);
    if ('unavailable' in launch) return launch;
    this.#running.add(commandId);
    return { commandId, ...launch };
  }

  /** The arguments travel in variables, so that no shell ever reads them as code. */
  async prepareEngine({ file, args, env }: Launch, paths: EnginePaths): Promise<Launch | Unavailable> {
    this.#holdsEngine = true;
    for (const path of paths.state) if (!exists(path)) makeFolder(path, 0o700);
    const words = Object.fromEntries([file, ...args].map((word, at) => [`ZSW_WORD_${at}`, word]));
    const names = Object.keys(words);
    const script = `set -- ${names.map((name) => `"$${name}"`).join(' ')}; unset ${names.join(' ')}; exec "$@"`;
    return this.#confine(script, { ...env, ...words }, paths);
  }

  mayConnect(address: string): Promise<boolean> {
    if (this.#holdsEngine) return Promise.resolve(true);
    if (this.#running.size === 0) return Promise.resolve(false);
    const { answers, denied, over } = this.#connections;
    const ask = async () => {
      const allowed = await this.#options.mayConnect(address, over.signal).catch(() => false);
      if (!allowed) denied.add(address);
      return allowed;
    };
    const answer = answers.get(address) ?? ask();
    answers.set(address, answer);
    return answer;
  }

  /** Gives a note for the model if the sandbox got in the command's way. */
  finish(commandId: string, exitCode: number | null, outputTail: string): string | null {
    if (!this.#running.delete(commandId)) return null;
    const { denied, over } = this.#connections;
    if (this.#running.size === 0) {
      this.#connections = { answers: new Map(), denied: new Set(), over: new AbortController() };
      over.abort();
      this.#strays.release();
    }
    const moved = [...this.#notes].join(' ');
    this.#notes.clear();
    if (moved) return `${moved} If the task needs it, use a file tool, which asks the user.`;
    if (denied.size > 0) return `The user denied the connection to ${[...denied].join(', ')}.`;
    if (exitCode === 0 || !BLOCKED.test(outputTail)) return null;
    return this.#options.canWrite
      ? "The sandbox may have blocked this. Commands can write only in the working directory and $TMPDIR, cannot change git's config or agents' settings, and cannot use credentials or Unix sockets. If the task needs more, ask to run the command outside the sandbox."
      : 'This run is read-only: commands can write only in $TMPDIR, and cannot use credentials or Unix sockets.';
  }

  close(): Promise<void> {
    this.#closed ??= (async () => {
      await Promise.allSettled([
        this.#gateway?.ready.then(() => this.#gateway?.runtime.closeGateway(this.#fixed)),
        Promise.try(() => this.#strays.release()),
        Promise.try(() => this.#sandboxes.placeholders.release(this)),
      ]);
      await this.#sandboxes.leave(this.#folder);
    })();
    return this.#closed;
  }

  async #confine(command: string, env: Environment, engine: EnginePaths | null): Promise<Launch | Unavailable> {
    const programs = findSandboxPrograms(env, this.#options.canWrite ? [this.#options.boundary.cwd] : []);
    if ('unavailable' in programs) return programs;
    const [unavailable, git] = await Promise.all([this.#sandboxes.probe(programs), this.#options.boundary.git]);
    if (unavailable) return { unavailable };

    const runtime = await this.#openGateway();
    const rules = await this.#rules(engine);
    const key = JSON.stringify([command, rules, programs]);
    if (this.#wrapping?.key !== key) {
      const placeholders = rules.protected.filter((path) => this.#sandboxes.placeholders.isVacant(path));
      const gitSettings = git ? sandboxGitSettings(git, placeholders, this.#fixed) : [];
      this.#wrapping = { key, gitSettings, script: runtime.wrap(this.#fixed, command, rules, programs) };
    }
    const { script, gitSettings } = this.#wrapping;
    // A failure is not kept, here or for the gateway: its cause may have passed by the next command.
    const wrapped = await script.catch((error) => {
      this.#wrapping = undefined;
      throw error;
    });
    const args = ['-c', `exec ${wrapped}`];
    this.#strays.guard(await this.#unmountable());
    const caches = Object.fromEntries(CACHE_VARIABLES.map((name) => [name, join(this.temp, '.cache', name)]));
    const own = { ...caches, TMPDIR: this.temp, ...(!rules.openNetwork && { NODE_USE_ENV_PROXY: '1' }) };
    return { file: '/bin/sh', args, env: { ...withGitConfig(env, gitSettings), ...NO_UPDATE_CHECKS, ...own } };
  }

  async #openGateway(): Promise<Runtime> {
    this.#refuseIfClosed();
    const { runtime, hostSocket } = this.#sandboxes;
    const { clientEnv } = this.#options;
    if (this.#gateway?.runtime !== runtime)
      this.#gateway = { runtime, ready: runtime.openGateway(this.#fixed, clientEnv, hostSocket) };
    await this.#gateway.ready.catch((error) => {
      this.#gateway = undefined;
      throw error;
    });
    return runtime;
  }

  async #rules(engine: EnginePaths | null): Promise<SandboxRules> {
    const { boundary, canWrite } = this.#options;
    const git = await boundary.git;
    const { state = [], settings = [] } = engine ?? {};
    const writable = [...(canWrite ? [boundary.cwd, ...(git?.writable ?? [])] : []), ...state];
    const protections = (await boundary.protections(writable)).filter(({ path }) => !state.includes(path));
    const locked = protections.find(({ path }) => state.some((own) => isWithin(own, path)));
    if (locked) {
      const message = `The engine keeps its files in ${locked.path}, which is read-only for a run in ${boundary.cwd}.`;
      throw new ZswError('access_denied', message, "Run it in a project's own folder.");
    }
    const credentials = boundary.credentials.filter(
      (path) => ![...state, ...settings].some((own) => isWithin(path, own)),
    );
    this.#refuseIfClosed();
    // macOS matches paths by name. Bubblewrap mounts over them, and the runtime would create missing ones as files.
    const mounts = process.platform === 'linux';
    const guarded = protections.map(({ path, placeholder }) =>
      mounts && placeholder !== undefined ? this.#sandboxes.placeholders.hold(this, path, placeholder) : path,
    );
    // A protected folder would take the enclave in it along. But the runtime restores hidden folders from the outside
    // in, so hiding both brings the outer one back read-only and then the enclave writable.
    const enclave = mounts && canWrite && git?.enclave ? [git.enclave] : [];
    const around = enclave.map((path) => dirname(path));
    const usable = (paths: string[]) => (mounts ? paths.filter(exists) : paths);
    const runFolders = this.#options.runFolders.filter((path) => realPath(path) === path);
    return {
      writable: usable([...writable, ...runFolders, this.temp]),
      protected: usable([...guarded, ...settings]),
      unreadable: usable([...credentials, dirname(this.#folder), ...around, ...enclave]),
      readable: [this.#fixed, this.temp, ...around],
      // On macOS an open network would include the host's socket, so there an engine goes through the gateway.
      openNetwork: mounts && engine !== null,
    };
  }

  /** macOS refuses these paths by name. */
  async #unmountable(): Promise<string[]> {
    const { boundary, canWrite } = this.#options;
    const paths = canWrite && process.platform === 'linux' ? await boundary.unmountable() : [];
    this.#refuseIfClosed();
    return paths;
  }

  #refuseIfClosed(): void {
    if (this.#closed) throw new Error('The run stopped before its command could start.');
  }
}
