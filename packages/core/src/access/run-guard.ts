import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { basename, join } from 'node:path';
import { type Access, type Environment, ZswError } from '../contract/index.ts';
import { isOverlaid, mayRemove } from '../machines/local/sandbox/overlays.ts';
import { relocateEnv } from '../machines/local/workspaces/dependencies/environment.ts';
import type { Store } from '../store/index.ts';
import { Permissions } from '../store/permissions.ts';
import { WorktreeTable } from '../store/worktrees.ts';
import type { CommandLaunch, EngineNeeds, Refusal, ToolUse, TurnGuard } from '../system/guard.ts';
import { expand } from '../system/home.ts';
import type { Launch } from '../system/node.ts';
import { commandMark, endRunProcesses, hasRunProcesses, markedEnv } from '../system/processes.ts';
import { entryAt, isWithin, realPath } from '../system/real-path.ts';
import { findProgram } from '../system/search-path.ts';
import type { Workspace } from '../system/workspace.ts';
import type { Approvals, Question } from './approvals.ts';
import { Boundary, type Place, type SettingsGuard } from './boundary.ts';
import { secretVariables, unattended, withoutSecrets } from './environment.ts';
import { type Explanation, explain } from './sandbox/explain.ts';
import { USES_MOUNTS } from './sandbox/rules.ts';
import type { SandboxSession, SessionOptions } from './sandbox/session.ts';
import type { Sessions } from './sandbox/sessions.ts';

export interface GuardedRun {
  /** The run that requests appear on. */
  runId: string;
  cwd: string;
  access: Access;
  /** The client's environment, already marked with the run's id. */
  env: Environment;
  /** Withdraws the guard's open requests, and ends an agent's commands. */
  signal: AbortSignal;
  /**
   * Set where the guard is for one command and not for an agent's turn. One that is `repeatable` can be run again
   * once the user has allowed what it needs.
   */
  single?: 'once' | 'repeatable';
}

export interface GuardParts {
  store: Store;
  approvals: Approvals;
  sessions: Sessions;
}

const REASONS: Partial<Record<Place, string>> = {
  outside: "It is outside the run's directory.",
  protected: 'It is protected, because it can make programs run outside the sandbox.',
  credentials: 'It holds credentials.',
};

const OFF_LIMITS: Partial<Record<Place, string>> = {
  host: "belongs to zsw's own records",
  process: 'belongs to a running process',
};

const READ_ONLY: Refusal = { refused: 'This run is read-only. Report what you would change instead.' };
const SERVICE = 'It is a service on your machine.';
const STOPPED: Refusal = { refused: 'The run stopped before the user had answered.' };

/** The two gates of one run's access level. Nothing is looked up or started before it is needed. */
export class RunGuard implements TurnGuard {
  /** Each command that it has been asked to run. */
  readonly commands: string[] = [];
  readonly #run: GuardedRun;
  readonly #store: Store;
  readonly #approvals: Approvals;
  readonly #sessions: Sessions;
  /** That of its commands' processes. */
  readonly #mark: string;
  readonly #closed = new AbortController();
  readonly #stopListener: Disposable;
  #knownBoundary: Boundary | undefined;
  #session: Promise<SandboxSession> | undefined;

  constructor(run: GuardedRun, { store, approvals, sessions }: GuardParts) {
    this.#run = run;
    this.#store = store;
    this.#approvals = approvals;
    this.#sessions = sessions;
    this.#mark = run.single ? (run.env.ZSW_RUN_MARK ?? run.runId) : commandMark(run.runId);
    // Commands do not wait for an engine that hangs.
    this.#stopListener = addAbortListener(run.signal, () => void this.#endProcesses().catch(console.error));
  }

  async checkTool(use: ToolUse): Promise<Refusal | null> {
    const { access } = this.#run;
    if (access === 'full') return null;
    if (use.action === 'other')
      return this.#ask({ kind: 'tool', subject: use.tool, reason: 'zsw cannot tell what this tool reads or changes.' });

    const boundary = this.#boundary;
    const path = realPath(use.path, boundary.cwd);
    const elsewhere = this.#current?.fileAt(path, use.action);
    if (elsewhere) return { refused: `For your commands, that path leads to ${elsewhere}. Use this one.` };
    await this.#copyOverlays((folder) => isWithin(path, folder));
    if (use.action === 'write') {
      if (this.#current?.owns(path) || this.#runFolders.some((folder) => isWithin(path, folder))) return null;
      return access === 'read-only' ? READ_ONLY : this.#judge('write', path, await boundary.placeToWrite(path));
    }
    const place = boundary.placeToRead(path);
    const secret = use.action === 'search' && place === 'ordinary' && boundary.secretBelow(path);
    if (secret) return { refused: `That search would read ${secret}. Search a narrower folder, or use the shell.` };
    return this.#judge('read', path, place);
  }

  async prepareCommand(command: string, outsideSandbox?: string): Promise<CommandLaunch | Refusal> {
    const { access, cwd, single } = this.#run;
    if (this.#closed.signal.aborted) return { refused: 'The run has stopped.' };
    this.commands.push(command);
    const env = unattended(this.#environment([]));
    if (!single) Object.assign(env, markedEnv({}, this.#mark));
    const session = await this.#sandbox();
    const commandId = randomUUID();
    const own = { commandId, backgroundLog: join(session.fixed, `${commandId.slice(0, 8)}.log`) };
    const unconfined = async (): Promise<CommandLaunch> => {
      await this.copyDependencies();
      return { ...own, file: findProgram('bash', env, []) ?? 'sh', args: ['-c', command], env };
    };
    if (access === 'full') return unconfined();

    if (outsideSandbox) {
      if (access === 'read-only') return READ_ONLY;
      const reason = `The agent wants to run this outside the sandbox: ${outsideSandbox}`;
      return (await this.#ask({ kind: 'command', subject: command, reason, cwd })) ?? unconfined();
    }

    await this.#copyOverlays((folder) => mayRemove(command, folder.slice(this.#boundary.top.length + 1)));
    const launch = await session.prepare(commandId, command, env);
    if (!('unavailable' in launch)) return { ...own, ...launch };
    return (await this.#askToGoWithout(command, launch.unavailable)) ?? unconfined();
  }

  async prepareEngine({ file, args, env: added }: Launch, needs: EngineNeeds): Promise<Launch> {
    const { access, env: clientEnv } = this.#run;
    const unconfined = { file, args, env: { ...unattended(this.#environment(needs.passEnv)), ...added } };
    if (access === 'full') return unconfined;

    const real = (paths: string[]) => paths.map((path) => realPath(expand(path, clientEnv)));
    const paths = { state: real(needs.state), settings: real(needs.settings) };
    const launch = await (await this.#sandbox()).prepareEngine(unconfined, paths);
    if (!('unavailable' in launch)) return launch;
    if (!(await this.#askToGoWithout(file, launch.unavailable))) return unconfined;
    const remedy = 'Allow it when asked, or install bubblewrap and socat.';
    throw new ZswError('access_denied', `${file} was not allowed to run without a sandbox.`, remedy);
  }

  unreadable(): string[] {
    return this.#run.access === 'full' ? [] : this.#boundary.credentials.filter((path) => entryAt(path));
  }

  async finishCommand(commandId: string, exitCode: number | null, outputTail: string): Promise<string | null> {
    const explanation = await this.explainCommand(commandId, exitCode, outputTail);
    return explanation && `${explanation.note}${explanation.isMended ? ' Run again what failed.' : ''}`;
  }

  /** The same, for a caller that can run the command again by itself. */
  async explainCommand(commandId: string, exitCode: number | null, output: string): Promise<Explanation | null> {
    // Its engine has died, and it may still be running.
    if (exitCode === null) await this.#endProcesses();
    const session = await this.#session;
    const finished = await session?.finish(commandId);
    if (!session || !finished) return null;
    const mayWrite = async (subject: string, reason: string): Promise<boolean | null> => {
      const widestFolder = await this.#boundary.widestFolderFor(subject);
      const refusal = exitCode === null ? STOPPED : await this.#ask({ kind: 'write', subject, reason, widestFolder });
      return refusal === STOPPED ? null : !refusal;
    };
    const isRepeatable = this.#run.single !== 'once';
    const { passEnv } = this.#store.settings.read();
    const withheld = secretVariables(this.#run.env).flatMap(([name]) => (passEnv.includes(name) ? [] : name));
    return explain(session, { ...finished, exitCode: exitCode ?? 0, output, withheld, isRepeatable, mayWrite });
  }

  /** Gives the workspace real copies of its dependencies, for programs that do not look through the sandbox. */
  copyDependencies(): Promise<void> {
    return this.#copyOverlays(() => true);
  }

  /** Call once the commands have exited. With `keepsRunning`, their background processes stay for the next turn. */
  async close(keepsRunning = false): Promise<void> {
    this.#closed.abort();
    this.#stopListener[Symbol.dispose]();
    const session = (await this.#session?.catch(() => undefined)) ?? this.#current;
    if (!session) return;
    const mayStay = keepsRunning && !this.#run.signal.aborted && !session.mustCloseWithTurn;
    if (mayStay && (await hasRunProcesses(this.#mark))) return;
    await this.#endProcesses();
    await session.close();
  }

  /** An agent's sandbox, which may be from an earlier turn. */
  get #current(): SandboxSession | undefined {
    return this.#run.single ? undefined : this.#sessions.find(this.#mark);
  }

  /** What a package's agents and programs may write in their run's folder, at any access. The host writes the rest. */
  get #runFolders(): string[] {
    const { runs } = this.#store;
    const run = runs.find(runs.find(this.#run.runId)?.parentId ?? this.#run.runId);
    const runFolder = run?.kind === 'workflow' && run.package?.runFolder;
    return runFolder ? ['evidence', 'cache'].map((name) => join(runFolder, name)) : [];
  }

  get #boundary(): Boundary {
    if (this.#knownBoundary) return this.#knownBoundary;
    const { paths, database } = this.#store;
    const cwd = realPath(this.#run.cwd);
    const workspace = new WorktreeTable(database).containing(cwd);
    this.#knownBoundary = new Boundary(cwd, this.#run.env, { paths, workspace, settings: this.#settingsIn(workspace) });
    return this.#knownBoundary;
  }

  #settingsIn(workspace: Workspace | null): SettingsGuard {
    if (!workspace) return 'protected';
    const { runId, single, access } = this.#run;
    // A workflow's workspace has many agents at work, and one's commands could change what another's engine loads.
    const name = basename(workspace.root);
    const isOwn = name === (single ? this.#mark : runId) && this.#store.runs.find(name)?.kind !== 'workflow';
    const isTrusted = new Permissions(this.#store.database).trustedCode(workspace.project.root) !== null;
    if (!isTrusted || (isOwn && single)) return 'ordinary';
    return isOwn && USES_MOUNTS && access === 'workspace' ? 'copies' : 'protected';
  }

  #environment(alsoPassed: string[]): Environment {
    const { workspace } = this.#boundary;
    const env = withoutSecrets(this.#run.env, [...this.#store.settings.read().passEnv, ...alsoPassed]);
    return workspace ? relocateEnv(env, workspace) : env;
  }

  #sandbox(): Promise<SandboxSession> {
    this.#session ??= this.#sessions.open(this.#sessionOptions);
    return this.#session;
  }

  get #sessionOptions(): SessionOptions {
    const { runId, access, env, single } = this.#run;
    return {
      mark: this.#mark,
      boundary: this.#boundary,
      clientEnv: env,
      canWrite: access !== 'read-only',
      isAgent: !single,
      runFolders: this.#runFolders,
      runDir: this.#store.paths.runDir(runId),
      standingGrants: () => this.#approvals.writableFolders(runId),
      warn: (text) => {
        if (this.#store.runs.find(runId)) this.#store.logs.note(runId, 'warning', text);
      },
      // Not through this guard, which a server may outlast.
      mayConnect: async (subject, signal) => {
        const question: Question = {
          kind: 'network',
          subject,
          reason: subject.startsWith('localhost:') ? SERVICE : null,
        };
        return (await this.#approvals.ask(runId, question, signal)).decision === 'allow';
      },
    };
  }

  async #copyOverlays(isWanted: (folder: string) => boolean): Promise<void> {
    const wanted = this.#boundary.overlays.filter((overlay) => isWanted(overlay.path) && isOverlaid(overlay));
    if (wanted.length > 0) await this.#sessions.copyOverlays(this.#sessionOptions, wanted);
  }

  /** One command shares its mark with others, and its caller ends it. */
  async #endProcesses(): Promise<void> {
    if (!this.#run.single && (this.#session || this.#current)) await endRunProcesses(this.#mark);
  }

  #askToGoWithout(subject: string, unavailable: string): Promise<Refusal | null> {
    const reason = `No sandbox is available: ${unavailable} A yes for the run or the project covers every command.`;
    const permission = `any command of a ${this.#run.access} run, while no sandbox is available`;
    return this.#ask({ kind: 'command', subject, reason, permission });
  }

  async #judge(kind: 'read' | 'write', path: string, place: Place): Promise<Refusal | null> {
    if (OFF_LIMITS[place]) return { refused: `${path} ${OFF_LIMITS[place]}, and is off limits.` };
    const reason = REASONS[place];
    if (!reason) return null;
    return this.#ask({ kind, subject: path, reason, widestFolder: await this.#boundary.widestFolderFor(path) });
  }

  async #ask(question: Question): Promise<Refusal | null> {
    const signal = AbortSignal.any([this.#run.signal, this.#closed.signal]);
    try {
      const { decision } = await this.#approvals.ask(this.#run.runId, question, signal);
      if (decision === 'allow') return null;
      return { refused: `The user denied this (${question.kind}: ${question.subject}). Do not try another way round.` };
    } catch (error) {
      if (signal.aborted) return STOPPED;
      throw error;
    }
  }
}
