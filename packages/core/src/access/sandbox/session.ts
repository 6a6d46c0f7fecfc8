import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { Environment } from '../../contract/index.ts';
import { isOverlaid, replaceOverlay } from '../../machines/local/sandbox/overlays.ts';
import { findSandboxPrograms, type SandboxPrograms, type Unavailable } from '../../machines/local/sandbox/programs.ts';
import type { Sandbox } from '../../machines/local/sandbox/sandbox.ts';
import { SettingsCopies } from '../../machines/local/sandbox/settings-copies.ts';
import { makeFolder, namesIn } from '../../system/folders.ts';
import type { Launch } from '../../system/node.ts';
import { hasRunProcesses } from '../../system/processes.ts';
import { entryAt, isWithin } from '../../system/real-path.ts';
import type { Overlay } from '../../system/workspace.ts';
import { withGitConfig } from '../environment.ts';
import { Connections } from './connections.ts';
import { sandboxGitSettings } from './git-settings.ts';
import { ProtectionWatch } from './protection-watch.ts';
import { type EnginePaths, OWN_COMMONDIR, type RuleInputs, rulesFor, USES_MOUNTS } from './rules.ts';
import type { Sandboxes } from './sandboxes.ts';
import { describeStray, type Stray, Strays } from './strays.ts';

export interface SessionOptions extends Pick<RuleInputs, 'boundary' | 'canWrite' | 'isAgent' | 'runFolders'> {
  /** That of its commands' processes. */
  mark: string;
  clientEnv: Environment;
  /** Where to keep what the user wants out of a protected path. */
  runDir: string;
  standingGrants(): string[];
  warn(text: string): void;
  mayConnect(address: string, signal: AbortSignal): Promise<boolean>;
}

/** The command travels in a variable, so that a `pkill -f` in it does not find its own shell. */
const RUN_COMMAND = 'zsw_command=$ZSW_COMMAND; unset ZSW_COMMAND FTP_PROXY ftp_proxy RSYNC_PROXY; eval "$zsw_command"';

/** Even `npm test` would ask the user for the network, only to look for a newer npm. */
const NO_UPDATE_CHECKS = { npm_config_update_notifier: 'false', PIP_DISABLE_PIP_VERSION_CHECK: '1' };

/** One run's sandbox. It opens with the first command, and can outlast a turn. */
export class SandboxSession {
  readonly options: SessionOptions;
  /** The run's private TMPDIR. */
  readonly temp: string;
  /** Files for commands to read but not change. */
  readonly fixed: string;
  /** What the user has let it write elsewhere, just this once. */
  readonly granted = new Set<string>();
  readonly connections: Connections;
  readonly #sandboxes: Sandboxes;
  readonly #onClosed: () => void;
  readonly #folder: string;
  /** Commands by their ids. */
  readonly #running = new Map<string, string>();
  readonly #strays = new Strays();
  /** For each protected path that may have one. */
  readonly #placeholders = new Map<string, string | null>();
  readonly #watch = new ProtectionWatch((path) => this.#protectAgain(path));
  readonly #settings: SettingsCopies | null;
  readonly #copying = new Map<string, Promise<void>>();
  #opening: Promise<Sandbox> | undefined;
  #sandbox: Sandbox | undefined;
  #settingsCopies: RuleInputs['settingsCopies'] | undefined;
  #holdsEngine = false;
  #closed: Promise<void> | undefined;

  constructor(sandboxes: Sandboxes, options: SessionOptions, onClosed: () => void) {
    const { workspace } = options.boundary;
    this.options = options;
    this.connections = new Connections(options.mayConnect);
    this.#sandboxes = sandboxes;
    this.#onClosed = onClosed;
    this.#folder = sandboxes.join(this);
    this.#settings = workspace && options.boundary.copiedSettings.length > 0 ? new SettingsCopies(workspace) : null;
    this.temp = join(this.#folder, 'tmp');
    this.fixed = join(this.#folder, 'etc');
    for (const folder of [this.temp, this.fixed]) mkdirSync(folder);
    writeFileSync(join(this.fixed, OWN_COMMONDIR), '.\n');
  }

  get isClosed(): boolean {
    return this.#closed !== undefined;
  }

  get reachesServices(): boolean {
    return !!this.#sandbox?.reachesServices;
  }

  /** Its copies of the engines' settings have to take their place first, and no command may see that happen. */
  get mustCloseWithTurn(): boolean {
    return this.#holdsEngine || !!this.#settings?.haveChanged;
  }

  async prepare(commandId: string, command: string, env: Environment): Promise<Launch | Unavailable> {
    const launch = await this.#confine(RUN_COMMAND, command, { ...env, ZSW_COMMAND: command }, null);
    if (!('unavailable' in launch)) this.#running.set(commandId, command);
    return launch;
  }

  /** The arguments travel in variables, so that no shell ever reads them as code. */
  async prepareEngine({ file, args, env }: Launch, paths: EnginePaths): Promise<Launch | Unavailable> {
    this.#holdsEngine = true;
    for (const path of paths.state) if (!entryAt(path)) makeFolder(path, 0o700);
    const words = Object.fromEntries([file, ...args].map((word, at) => [`ZSW_WORD_${at}`, word]));
    const names = Object.keys(words);
    const script = `set -- ${names.map((name) => `"$${name}"`).join(' ')}; unset ${names.join(' ')}; exec "$@"`;
    return this.#confine(script, '', { ...env, ...words }, paths);
  }

  async mayConnect(address: string): Promise<boolean> {
    return this.#holdsEngine || (!this.#closed && this.connections.mayConnect(address));
  }

  /** Null for a command that did not run here. */
  async finish(commandId: string): Promise<{ command: string; strays: Stray[] } | null> {
    const command = this.#running.get(commandId);
    if (command === undefined) return null;
    this.#running.delete(commandId);
    const strays = this.#strays.take();
    const mayMatter = this.connections.haveBeenAsked || this.#strays.areExpected;
    if (mayMatter && !(await hasRunProcesses(this.options.mark)) && this.#running.size === 0) {
      this.connections.forget();
      this.#strays.forget();
      this.#watch.stop();
    }
    return { command, strays };
  }

  /** Whether a file tool may write there because commands do. */
  owns(path: string): boolean {
    const folders = [this.temp, ...(this.#sandbox?.privateFolders ?? [])];
    return folders.some((folder) => isWithin(path, folder)) || !!this.#settings?.holds(path);
  }

  /** Where the file is that commands see at `path`, if that is not the machine's own. */
  fileAt(path: string, action: 'read' | 'search' | 'write'): string | null {
    return this.#settings?.fileAt(path, action) ?? this.#sandbox?.privateFile(path) ?? null;
  }

  connect(port: number): Duplex | undefined {
    return this.#sandbox?.connect(port);
  }

  /** Makes real copies of these folders of dependencies, for whatever does not look through the sandbox. */
  async copyOverlays(overlays: Overlay[]): Promise<void> {
    const copy = async (overlay: Overlay): Promise<void> => {
      const programs = await this.#programs(this.options.clientEnv);
      if ('unavailable' in programs) return replaceOverlay(overlay, [overlay.lower, overlay.upper]);
      const sandbox = await this.#open(programs);
      if (isOverlaid(overlay)) await sandbox.copyOverlay(overlay);
    };
    const copies = overlays.filter(isOverlaid).map((overlay) => {
      const copying =
        this.#copying.get(overlay.path) ?? copy(overlay).finally(() => this.#copying.delete(overlay.path));
      this.#copying.set(overlay.path, copying);
      return copying;
    });
    await Promise.all(copies);
  }

  close(): Promise<void> {
    this.#closed ??= (async () => {
      this.connections.forget();
      await Promise.allSettled(this.#copying.values());
      await Promise.allSettled([this.#opening?.then((sandbox) => sandbox.close())]);
      this.#watch.stop();
      await Promise.allSettled([
        Promise.try(() => this.#strays.take().map((stray) => this.options.warn(describeStray(stray)))),
        Promise.try(() => this.#sandboxes.placeholders.release(this)),
      ]);
      await Promise.try(() => this.#settings?.putBack()).finally(() => this.#sandboxes.leave(this.#folder));
    })().finally(this.#onClosed);
    return this.#closed;
  }

  async #programs(env: Environment): Promise<SandboxPrograms | Unavailable> {
    const { boundary, canWrite } = this.options;
    const programs = findSandboxPrograms(env, [...(canWrite ? [boundary.top] : []), ...boundary.checkoutsToHide]);
    if ('unavailable' in programs) return programs;
    const { problem } = await this.#sandboxes.try(programs);
    return problem ? { unavailable: problem } : programs;
  }

  /** A failure is not kept: its cause may have passed by the next command. */
  async #open(programs: SandboxPrograms): Promise<Sandbox> {
    const { boundary, clientEnv, isAgent } = this.options;
    if (!this.#opening) this.#refuseIfClosed();
    const options = { folder: this.#folder, programs, env: clientEnv, project: boundary.project };
    this.#opening ??= this.#sandboxes.open({ ...options, overlays: boundary.overlays }, isAgent ? 'agent' : 'command');
    this.#sandbox = await this.#opening.catch((error) => {
      this.#opening = undefined;
      throw error;
    });
    return this.#sandbox;
  }

  async #confine(
    script: string,
    command: string,
    env: Environment,
    engine: EnginePaths | null,
  ): Promise<Launch | Unavailable> {
    const { boundary, canWrite } = this.options;
    const programs = await this.#programs(env);
    if ('unavailable' in programs) return programs;
    const [sandbox, git] = await Promise.all([this.#open(programs), boundary.git, ...this.#copying.values()]);
    this.#refuseIfClosed();
    this.#settingsCopies ??= this.#settings?.make(boundary.copiedSettings) ?? [];
    const rules = await rulesFor({
      ...this.options,
      folder: this.#folder,
      temp: this.temp,
      fixed: this.fixed,
      granted: [...this.options.standingGrants(), ...this.granted],
      settingsCopies: this.#settingsCopies,
      engine,
      hold: (path, placeholder) => {
        this.#refuseIfClosed();
        this.#placeholders.set(path, placeholder);
        return this.#sandboxes.placeholders.hold(this, path, placeholder);
      },
    });
    // macOS refuses these paths by name.
    const unmountable = canWrite && USES_MOUNTS ? await boundary.unmountable() : [];
    this.#refuseIfClosed();
    this.#strays.expect(unmountable);
    // In a workspace, nobody else is at work on them.
    if (USES_MOUNTS && !boundary.workspace) this.#watch.watch(rules.protected);

    const emptyMounts = [
      ...rules.protected.filter((path) => this.#sandboxes.placeholders.isVacant(path)),
      ...this.#settingsCopies.flatMap(({ path, source }) => (namesIn(source).length === 0 ? path : [])),
    ];
    const mayWriteLfs = canWrite && (USES_MOUNTS || !boundary.workspace);
    const lfsStorage = mayWriteLfs ? null : join(canWrite && git ? git.gitDir : this.temp, 'lfs');
    const excludes = git && emptyMounts.length > 0 ? await boundary.excludes : '';
    const needs = { emptyMounts, excludes, lfsStorage, isUnsigned: !USES_MOUNTS && boundary.workspace !== null };
    const gitSettings = git ? sandboxGitSettings(git, needs, this.fixed) : [];
    const own = {
      TMPDIR: this.temp,
      // An editor's helper would ask it for a password through a socket that is out of reach.
      GIT_ASKPASS: '',
      // To git, a writable subfolder is on another file system than the rest of its checkout.
      ...(git && !isWithin(git.top, boundary.top) && { GIT_DISCOVERY_ACROSS_FILESYSTEM: '1' }),
      ...(env.XDG_RUNTIME_DIR && { XDG_RUNTIME_DIR: this.temp }),
      ...(!rules.openNetwork && { NODE_USE_ENV_PROXY: '1' }),
    };
    return sandbox.wrap(script, command, { ...withGitConfig(env, gitSettings), ...NO_UPDATE_CHECKS, ...own }, rules);
  }

  #protectAgain(path: string): void {
    const placeholder = this.#placeholders.get(path);
    if (placeholder !== undefined) this.#sandboxes.placeholders.hold(this, path, placeholder);
    this.#sandbox?.protect(path);
  }

  #refuseIfClosed(): void {
    if (this.#closed) throw new Error('The run stopped before its command could start.');
  }
}
