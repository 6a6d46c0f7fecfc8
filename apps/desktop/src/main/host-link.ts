import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, connect } from '@zsw/core/client';
import type { Call, Failure, FeedEvent, HostConnection } from '@zsw/core/contract';
import { toFailure, ZswError } from '@zsw/core/contract/errors';
import type { ConnectionState } from '@zsw/ui/shell';
import { HostThread } from './host-thread.ts';
import type { Login } from './login.ts';

const FIRST_RETRY_MS = 2000;
/** Each try starts a thread and logs why it failed. */
const LONGEST_RETRY_MS = 30_000;

/** The app's line to whichever process is the host. When there is none, this process becomes it. */
export class HostLink
  extends EventEmitter<{ state: [ConnectionState]; feed: [FeedEvent]; embeddedHostStopped: [] }>
  implements HostConnection
{
  state: ConnectionState = 'connecting';
  readonly login: Promise<Login>;
  #client: Client | null = null;
  #thread: HostThread;
  #closed = false;

  constructor(login: Promise<Login>) {
    super();
    this.login = login;
    this.#thread = this.#startThread();
  }

  /** Connects, and connects again whenever the host leaves, until the link is closed. */
  async open(): Promise<void> {
    const { env } = await this.login;
    let retryMs = FIRST_RETRY_MS;
    while (!this.#closed) {
      try {
        this.#client = await connect(env, () => this.#embed());
        this.#client.onFeed((event) => this.emit('feed', event));
        this.#report('connected');
        retryMs = FIRST_RETRY_MS;
        await this.#client.closed;
        this.#client = null;
        this.#report('connecting');
      } catch (error) {
        this.#report(toFailure(error));
        await sleep(retryMs);
        retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      }
    }
  }

  /** Waits while a connection is being made. */
  readonly call: Call = async (name, input) => {
    while (this.state === 'connecting') await once(this, 'state');
    if (!this.#client) throw ZswError.from(this.state as Failure);
    return this.#client.call(name, input);
  };

  onFeed(listener: (event: FeedEvent) => void): () => void {
    this.on('feed', listener);
    return () => this.off('feed', listener);
  }

  /** The live runs that would be interrupted if this process ended. A headless host's would not. */
  async runsAtStake(): Promise<number> {
    if (this.#client?.host.pid !== process.pid) return 0;
    return (await this.#client.call('host.status', {}).catch(() => null))?.liveRuns ?? 0;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#client?.close();
    await this.#thread.stop();
  }

  async #embed(): Promise<void> {
    if (this.#thread.isSpent && !this.#closed) this.#thread = this.#startThread();
    const failure = await this.#thread.started;
    if (failure) throw ZswError.from(failure);
  }

  #startThread(): HostThread {
    return new HostThread(this.login, () => this.emit('embeddedHostStopped'));
  }

  #report(state: ConnectionState): void {
    this.state = state;
    this.emit('state', state);
  }
}
