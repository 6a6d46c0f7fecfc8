import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'jsonc-parser';
import { type Environment, type Failure, ZswError } from '../../contract/index.ts';
import { entryPath } from '../../system/paths.ts';
import { openRpc, type Peer } from '../../system/rpc.ts';
import { type HostCalls, type PluginCalls, SOCKET_VARIABLE, type TurnCalls } from './protocol.ts';

const GONE: Failure = { code: 'engine_crashed', message: 'OpenCode stopped.', remedy: 'Resume the agent.' };
const NO_PLUGIN: Failure = {
  code: 'engine_probe_failed',
  message: "OpenCode did not load zsw's plugin, without which nothing would limit its tools.",
  remedy: 'Unset OPENCODE_PURE, or update OpenCode.',
};

/** The host's end of the plugin in one OpenCode process. Its socket exists only until the plugin has connected. */
export class PluginLink {
  readonly #folder = mkdtempSync(join(tmpdir(), 'zsw-'));
  readonly #address = join(this.#folder, 'opencode');
  readonly #listener: Server;
  /** By session, subagents' included. */
  readonly #turns = new Map<string, TurnCalls>();
  readonly #everySession: TurnCalls | undefined;
  #peer: Peer<PluginCalls> | undefined;
  #loaded = false;

  /** `everySession` is for a process that serves one run. */
  constructor(everySession?: TurnCalls) {
    this.#everySession = everySession;
    this.#listener = createServer((socket) => {
      this.stopListening();
      this.#peer = openRpc(socket, this.#hostCalls(), GONE);
    });
    this.#listener.on('error', () => this.stopListening()).listen(this.#address);
  }

  /** The environment in which OpenCode loads the plugin. */
  environment(env: Environment): Environment {
    const config = parse(env.OPENCODE_CONFIG_CONTENT ?? '') ?? {};
    const plugin = [...(config.plugin ?? []), pathToFileURL(entryPath('opencode-plugin')).href];
    return {
      ...env,
      [SOCKET_VARIABLE]: this.#address,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, plugin }),
      // OpenCode also listens on a loopback port, where any local program could otherwise run commands.
      OPENCODE_SERVER_PASSWORD: randomUUID(),
    };
  }

  /** There once a session has been opened. */
  get plugin(): Peer<PluginCalls> {
    if (this.#peer && this.#loaded) return this.#peer;
    throw ZswError.from(NO_PLUGIN);
  }

  attach(session: string, turn: TurnCalls): void {
    this.#turns.set(session, turn);
  }

  detach(turn: TurnCalls): void {
    for (const [session, other] of this.#turns) if (other === turn) this.#turns.delete(session);
  }

  stopListening(): void {
    this.#listener.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #hostCalls(): HostCalls {
    const turnOf = (session: string): TurnCalls => {
      const turn = this.#turns.get(session) ?? this.#everySession;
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
