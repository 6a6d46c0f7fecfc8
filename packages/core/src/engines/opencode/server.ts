import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'jsonc-parser';
import { type Environment, type Failure, ZswError } from '../../contract/index.ts';
import { entryPath } from '../../system/paths.ts';
import { markedEnv } from '../../system/processes.ts';
import { openRpc, type Peer } from '../../system/rpc.ts';
import { AcpAgent, type OpenSession } from '../acp/agent.ts';
import { type PipedChild, startPiped } from '../piped-child.ts';
import type { Resident } from '../process-pool.ts';
import { type HostCalls, type PluginCalls, SOCKET_VARIABLE, type TurnCalls } from './protocol.ts';

/** OpenCode takes about a second to open a directory, and then holds 75 MB and that project's settings. */
const IDLE_DIRECTORY_MS = 15_000;
const NOWHERE = '/';

const GONE: Failure = { code: 'engine_crashed', message: 'OpenCode stopped.', remedy: 'Resume the agent.' };
const NO_PLUGIN: Failure = {
  code: 'engine_probe_failed',
  message: "OpenCode did not load zsw's plugin, without which nothing would limit its tools.",
  remedy: 'Unset OPENCODE_PURE, or update OpenCode.',
};

interface Directory {
  users: number;
  timer?: NodeJS.Timeout;
  disposed?: Promise<unknown>;
}

function withPlugin(env: Environment, socket: string): Environment {
  const config = parse(env.OPENCODE_CONFIG_CONTENT || '{}');
  const plugin = [...(config.plugin ?? []), pathToFileURL(entryPath('opencode-plugin')).href];
  return {
    ...env,
    [SOCKET_VARIABLE]: socket,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, plugin }),
    // Its ACP mode also listens on a loopback port, where any local program could otherwise run commands.
    OPENCODE_SERVER_PASSWORD: randomUUID(),
  };
}

/** One `opencode acp` process for many sessions, with zsw's plugin in it. */
export class OpenCodeServer implements Resident {
  alive = true;
  readonly gone: Promise<void>;
  readonly agent: AcpAgent;
  readonly #child: PipedChild;
  /** By session, subagents' included. */
  readonly #turns = new Map<string, TurnCalls>();
  readonly #directories = new Map<string, Directory>();
  #plugin: Peer<PluginCalls> | undefined;
  #loaded = false;
  #models: Promise<OpenSession['models']> | undefined;

  constructor(env: Environment, program: string) {
    const folder = mkdtempSync(join(tmpdir(), 'zsw-'));
    const address = join(folder, 'opencode');
    const stopListening = (): void => {
      listener.close();
      rmSync(folder, { recursive: true, force: true });
    };
    const listener = createServer((socket) => {
      stopListening();
      this.#plugin = openRpc(socket, this.#hostCalls(), GONE);
    });
    listener.on('error', () => this.close()).listen(address);
    this.#child = startPiped({ file: program, args: ['acp'], env: withPlugin(markedEnv(env), address) }, NOWHERE);
    this.agent = new AcpAgent(this.#child);
    this.gone = this.#child.exited.then(() => {
      stopListening();
      return this.#end();
    });
  }

  /** OpenCode lists its models only to a session, which is deleted again. */
  models(): Promise<OpenSession['models']> {
    this.#models ??= (async () => {
      const { id, models } = await this.agent.open(NOWHERE);
      await this.plugin.deleteSession(NOWHERE, id);
      return models;
    })();
    this.#models.catch(() => (this.#models = undefined));
    return this.#models;
  }

  /** There once a session has been opened. */
  get plugin(): Peer<PluginCalls> {
    if (this.#plugin && this.#loaded) return this.#plugin;
    throw ZswError.from(NO_PLUGIN);
  }

  attach(session: string, turn: TurnCalls): void {
    this.#turns.set(session, turn);
  }

  detach(turn: TurnCalls): void {
    for (const [session, other] of this.#turns) if (other === turn) this.#turns.delete(session);
  }

  async inDirectory<Result>(cwd: string, work: () => Promise<Result>): Promise<Result> {
    const directory = this.#directories.get(cwd) ?? { users: 0 };
    this.#directories.set(cwd, directory);
    clearTimeout(directory.timer);
    directory.users++;
    try {
      await directory.disposed;
      return await work();
    } finally {
      const dispose = () => (directory.disposed = this.#plugin?.dispose(cwd).catch(() => {}));
      if (--directory.users === 0) directory.timer = setTimeout(dispose, IDLE_DIRECTORY_MS).unref();
    }
  }

  async close(): Promise<void> {
    await this.#end();
    await this.gone;
  }

  #end(): Promise<void> {
    this.alive = false;
    return this.#child.end();
  }

  #hostCalls(): HostCalls {
    const turnOf = (session: string): TurnCalls => {
      const turn = this.#turns.get(session);
      if (!turn) throw new ZswError('wrong_status', 'This turn has ended.', 'Stop working.');
      return turn;
    };
    return {
      loaded: () => {
        this.#loaded = true;
      },
      adopt: (session, parent) => this.attach(session, turnOf(parent)),
      turn(name, ...args) {
        const turn = turnOf(args[0] as string);
        return Reflect.apply(turn[name], turn, args);
      },
    };
  }
}
