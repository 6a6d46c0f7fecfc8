import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { type Access, type Environment, ZswError } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import type { CommandLaunch, EngineNeeds, Refusal, ToolUse, TurnGuard } from '../system/guard.ts';
import { expand } from '../system/home.ts';
import type { Launch } from '../system/node.ts';
import type { Approvals, Question } from './approvals.ts';
import { Boundary, type Place } from './boundary.ts';
import { withoutSecrets } from './environment.ts';
import { findProgram } from './programs.ts';
import { entryAt, isWithin, realPath } from './real-path.ts';
import type { Sandboxes } from './sandbox/sandboxes.ts';
import { SandboxSession } from './sandbox/session.ts';

export interface GuardedRun {
  /** The run that requests appear on. */
  runId: string;
  cwd: string;
  access: Access;
  /** The client's environment, already marked with the run's id. */
  env: Environment;
  /** Withdraws the guard's open requests. */
  signal: AbortSignal;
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

/** The two gates of one run's access level. Nothing is looked up or started before it is needed. */
export class RunGuard implements TurnGuard {
  readonly #run: GuardedRun;
  readonly #store: Store;
  readonly #approvals: Approvals;
  readonly #sandboxes: Sandboxes;
  readonly #closed = new AbortController();
  #knownBoundary: Boundary | undefined;
  #session: SandboxSession | undefined;

  constructor(run: GuardedRun, store: Store, approvals: Approvals, sandboxes: Sandboxes) {
    this.#run = run;
    this.#store = store;
    this.#approvals = approvals;
    this.#sandboxes = sandboxes;
  }

  async checkTool(use: ToolUse): Promise<Refusal | null> {
    const { access } = this.#run;
    if (access === 'full') return null;
    if (use.action === 'other')
      return this.#ask({ kind: 'tool', subject: use.tool, reason: 'zsw cannot tell what this tool reads or changes.' });

    const boundary = this.#boundary;
    const path = realPath(use.path, boundary.cwd);
    if (use.action === 'write') {
      const temp = this.#session?.temp;
      if ([temp, ...this.#runFolders].some((folder) => folder && isWithin(path, folder))) return null;
      return access === 'read-only' ? READ_ONLY : this.#judge('write', path, await boundary.placeToWrite(path));
    }
    const place = boundary.placeToRead(path);
    const secret = use.action === 'search' && place === 'ordinary' && boundary.secretBelow(path);
    if (secret) return { refused: `That search would read ${secret}. Search a narrower folder, or use the shell.` };
    return this.#judge('read', path, place);
  }

  async prepareCommand(command: string, outsideSandbox?: string): Promise<CommandLaunch | Refusal> {
    const { access } = this.#run;
    if (this.#closed.signal.aborted) return { refused: 'The run has stopped.' };
    const env = withoutSecrets(this.#run.env, this.#store.settings.read().passEnv);
    const commandId = randomUUID();
    const unconfined = () => ({ commandId, file: findProgram('bash', env, []) ?? 'sh', args: ['-c', command], env });
    if (access === 'full') return unconfined();

    if (outsideSandbox) {
      if (access === 'read-only') return READ_ONLY;
      const reason = `The agent wants to run this outside the sandbox: ${outsideSandbox}`;
      return (await this.#ask({ kind: 'command', subject: command, reason, cwd: this.#run.cwd })) ?? unconfined();
    }

    const launch = await this.#sandbox.prepare(commandId, command, env);
    if (!('unavailable' in launch)) return launch;
    return (await this.#askToGoWithout(command, launch.unavailable)) ?? unconfined();
  }

  async prepareEngine({ file, args, env: added }: Launch, needs: EngineNeeds): Promise<Launch> {
    const { access, env: clientEnv } = this.#run;
    const env = { ...withoutSecrets(clientEnv, [...this.#store.settings.read().passEnv, ...needs.passEnv]), ...added };
    const unconfined = { file, args, env };
    if (access === 'full') return unconfined;

    const real = (paths: string[]) => paths.map((path) => realPath(expand(path, clientEnv)));
    const launch = await this.#sandbox.prepareEngine(unconfined, {
      state: real(needs.state),
      settings: real(needs.settings),
    });
    if (!('unavailable' in launch)) return launch;
    if (!(await this.#askToGoWithout(file, launch.unavailable))) return unconfined;
    const remedy = 'Allow it when asked, or install bubblewrap and socat.';
    throw new ZswError('access_denied', `${file} was not allowed to run without a sandbox.`, remedy);
  }

  unreadable(): string[] {
    return this.#run.access === 'full' ? [] : this.#boundary.credentials.filter((path) => entryAt(path));
  }

  async finishCommand(commandId: string, exitCode: number | null, outputTail: string): Promise<string | null> {
    return this.#session?.finish(commandId, exitCode, outputTail) ?? null;
  }

  /** Call once the run's commands have exited. */
  async close(): Promise<void> {
    this.#closed.abort();
    await this.#session?.close();
  }

  /** What a package's agents and programs may write in their run's folder, at any access. The host writes the rest. */
  get #runFolders(): string[] {
    const { runs } = this.#store;
    const run = runs.find(runs.find(this.#run.runId)?.parentId ?? this.#run.runId);
    const runFolder = run?.kind === 'workflow' && run.package?.runFolder;
    return runFolder ? ['evidence', 'cache'].map((name) => join(runFolder, name)) : [];
  }

  get #boundary(): Boundary {
    this.#knownBoundary ??= new Boundary(this.#run.cwd, this.#run.env, this.#store.paths);
    return this.#knownBoundary;
  }

  get #sandbox(): SandboxSession {
    this.#session ??= new SandboxSession(this.#sandboxes, {
      boundary: this.#boundary,
      clientEnv: this.#run.env,
      canWrite: this.#run.access === 'workspace',
      runFolders: this.#runFolders,
      runDir: this.#store.paths.runDir(this.#run.runId),
      warn: (text) => this.#store.logs.note(this.#run.runId, 'warning', text),
      mayConnect: async (subject, signal) => !(await this.#ask({ kind: 'network', subject, reason: null }, signal)),
    });
    return this.#session;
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

  async #ask(question: Question, ...signals: AbortSignal[]): Promise<Refusal | null> {
    const signal = AbortSignal.any([this.#run.signal, this.#closed.signal, ...signals]);
    try {
      const { decision } = await this.#approvals.ask(this.#run.runId, question, signal);
      if (decision === 'allow') return null;
      return { refused: `The user denied this (${question.kind}: ${question.subject}). Do not try another way round.` };
    } catch (error) {
      if (signal.aborted) return { refused: 'The run stopped before the user had answered.' };
      throw error;
    }
  }
}
