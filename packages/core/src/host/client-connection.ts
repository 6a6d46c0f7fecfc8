import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallName,
  calls,
  describeIssues,
  type Environment,
  type Failure,
  type FeedEvent,
  toFailure,
  ZswError,
} from '../contract/index.ts';
import { openRpc } from '../system/rpc.ts';
import { Viewer, type Watchable } from './feed/viewer.ts';
import type { Caller, Handlers } from './services.ts';

const COMMAND_GRACE_MS = 10_000;

const STOPPING: Failure = { code: 'host_unavailable', message: 'The zsw host is stopping.', remedy: 'Try again.' };
const NESTED: Failure = {
  code: 'nested_call',
  message: 'An agent that zsw started may look at runs, but not start or change any (ZSW_NESTED is set).',
  remedy: 'Do the work in this agent, or ask whoever started it.',
};

/** One client's line: every call is checked here before a handler sees it. */
export class ClientConnection {
  readonly #socket: Socket;
  readonly #handlers: Handlers<typeof calls>;
  readonly #viewer: Viewer;
  readonly #leaving = new AbortController();
  readonly #commands = new Set<Promise<unknown>>();
  #env: Environment | null = null;

  constructor(socket: Socket, handlers: Handlers<typeof calls>, watchable: Watchable) {
    this.#socket = socket;
    this.#handlers = handlers;
    const call = (name: string, input: unknown): Promise<unknown> => this.#call(name, input);
    const peer = openRpc<{ feed(event: FeedEvent): void }>(socket, { call }, STOPPING);
    this.#viewer = new Viewer(watchable, socket, (event) => void peer.feed.asEvent(event));
    socket.once('close', () => {
      this.#leaving.abort();
      this.#viewer.close();
    });
  }

  /** Refuses further calls, and gives those that are changing something a while to finish. */
  async finishCommands(): Promise<void> {
    this.#leaving.abort();
    this.#viewer.close();
    await Promise.race([Promise.allSettled(this.#commands), sleep(COMMAND_GRACE_MS, null, { ref: false })]);
  }

  hangUp(): void {
    this.#socket.destroySoon();
  }

  async #call(name: string, input: unknown): Promise<unknown> {
    if (this.#leaving.signal.aborted) throw ZswError.from(STOPPING);
    if (!Object.hasOwn(calls, name)) {
      throw new ZswError(
        'host_version_mismatch',
        `The host does not know the call "${name}".`,
        'Run `zsw host stop`, then try again.',
      );
    }
    const { input: schema, isQuery } = calls[name as CallName];
    const checked = schema.safeParse(input);
    if (!checked.success)
      throw new ZswError('invalid_input', `${describeIssues(checked.error)}.`, 'Correct it and try again.');
    if (name === 'host.hello') this.#env ??= (checked.data as { env: Environment }).env;
    if (!this.#env) throw new ZswError('invalid_input', 'The client has not said hello.', 'Call host.hello first.');
    if (!isQuery && this.#env.ZSW_NESTED) throw ZswError.from(NESTED);

    const handler = this.#handlers[name as CallName] as (input: unknown, caller: Caller) => unknown;
    const caller = { env: this.#env, signal: this.#leaving.signal, viewer: this.#viewer };
    const answer = Promise.try(handler, checked.data, caller);
    if (!isQuery) this.#commands.add(answer);
    try {
      return await answer;
    } catch (error) {
      if (toFailure(error).code !== 'internal') throw error;
      if (this.#leaving.signal.aborted) throw ZswError.from(STOPPING);
      console.error(`${name} failed:`, error);
      throw error;
    } finally {
      this.#commands.delete(answer);
    }
  }
}
