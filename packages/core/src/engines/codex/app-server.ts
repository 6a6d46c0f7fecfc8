import { type Environment, ZswError } from '../../contract/index.ts';
import { EngineProcess } from '../shared/processes/engine-process.ts';
import { type Call, openJsonRpc } from '../shared/processes/json-rpc.ts';
import { type Launcher, launchOnPipes } from '../shared/processes/launchers.ts';
import { Allowances } from './allowances.ts';
import type { Results } from './calls.ts';
import { type Notification, readNotification, readRequest, type ServerRequest } from './messages.ts';

export interface ThreadListener {
  notify(notification: Notification, line: string, threadId?: string): void;
  /** Undefined for a request that zsw does not take. */
  answer(request: ServerRequest, line: string): Promise<object | undefined>;
  onCrash(error: ZswError): void;
}

interface Params {
  threadId?: string;
}

/** Codex takes new settings only as it loads a thread, and would keep one loaded for long after its turn. */
const ARGS = ['app-server', '-c', 'thread_unload_delay_secs=0'];
const REMEDY = "Try again. If it keeps happening, check Codex's config.toml with `codex doctor`.";

export const launchAppServer = (file: string): Launcher => launchOnPipes({ file, args: ARGS }, '/');

/** One `codex app-server`, which holds many threads. */
export class AppServer extends EngineProcess {
  readonly allowances = new Allowances();
  /** Gives its answer to `initialize`. */
  readonly ready: Promise<unknown>;
  readonly #call: Call;
  readonly #listeners = new Map<string | undefined, ThreadListener>();

  constructor(launch: Launcher, env: Environment, mark?: string) {
    super(launch, env, { name: 'Codex', remedy: REMEDY, mark });
    const listenerOf = (params?: Params) => this.#listeners.get(params?.threadId) ?? this.#listeners.get(undefined);
    this.#call = openJsonRpc<Params>(this, {
      notify: (message, line) => {
        const notification = readNotification(message);
        if (notification.method === 'account/rateLimits/updated')
          this.allowances.update(notification.params.rateLimits);
        else listenerOf(message.params)?.notify(notification, line, message.params?.threadId);
      },
      answer: async (message, line) => listenerOf(message.params)?.answer(readRequest(message), line),
      refusal: (_method, reason) => new ZswError('engine_failed', `Codex refused: ${reason}`, REMEDY),
    });
    void this.gone.then((crash) => {
      for (const listener of this.#listeners.values()) listener.onCrash(crash);
    });

    const hello = { clientInfo: { name: 'zsw', version: '2' }, capabilities: { experimentalApi: true } };
    this.ready = this.#call('initialize', hello).finally(() => this.send({ method: 'initialized' }));
    // Every call reports a failure to start.
    this.ready.catch(() => {});
  }

  async call<Method extends keyof Results>(method: Method, params: object): Promise<Results[Method]> {
    await this.ready;
    return this.#call(method, params);
  }

  /** Without a thread, it hears all that has no other listener. */
  listen(threadId: string | undefined, listener: ThreadListener): Disposable {
    this.#listeners.set(threadId, listener);
    // A turn that was stopped while its thread loaded may let go after the next has begun.
    return { [Symbol.dispose]: () => this.#listeners.get(threadId) === listener && this.#listeners.delete(threadId) };
  }
}
