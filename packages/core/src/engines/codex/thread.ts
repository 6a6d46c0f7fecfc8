import { addAbortListener } from 'node:events';
import { ZswError } from '../../contract/index.ts';
import { GRACE_MS } from '../../system/processes.ts';
import type { AppServer, ThreadListener } from './app-server.ts';
import { classify } from './failures.ts';
import type { Notification, TurnError } from './messages.ts';

/** Codex interrupts a turn, or unloads a thread, in milliseconds. */
const DEADLINE_MS = 2 * GRACE_MS;

const UNEXPLAINED: TurnError = {
  message: 'Codex ended the turn early.',
  codexErrorInfo: null,
  additionalDetails: null,
};

const inputOf = (text: string) => [{ type: 'text', text, text_elements: [] }];

/** A thread that is loaded for one turn. */
export class Thread {
  readonly #server: AppServer;
  readonly #threadId: string;
  readonly #listening: Disposable;
  readonly #turnId = Promise.withResolvers<string | null>();
  readonly #ended = Promise.withResolvers<TurnError | null>();
  readonly #unloaded = Promise.withResolvers<void>();
  #refusal: TurnError | undefined;
  #deadline: NodeJS.Timeout | undefined;

  constructor(server: AppServer, threadId: string, listener: Omit<ThreadListener, 'onCrash'>) {
    this.#server = server;
    this.#threadId = threadId;
    this.#ended.promise.catch(() => {});
    this.#listening = server.listen(threadId, {
      answer: listener.answer,
      notify: (notification, line) => {
        listener.notify(notification, line);
        this.#follow(notification);
      },
      onCrash: (error) => {
        this.#ended.reject(error);
        this.#unloaded.resolve();
      },
    });
  }

  /** Gives the error that ended the turn, if one did. */
  async run(prompt: string, options: object, signal: AbortSignal): Promise<TurnError | null> {
    signal.throwIfAborted();
    const listener = addAbortListener(signal, () => void this.#interrupt());
    try {
      await this.#server.call('turn/start', { threadId: this.#threadId, input: inputOf(prompt), ...options });
      return await this.#ended.promise;
    } finally {
      listener[Symbol.dispose]();
      clearTimeout(this.#deadline);
    }
  }

  async steer(text: string): Promise<boolean> {
    const expectedTurnId = await this.#turnId.promise;
    if (!expectedTurnId) return false;
    return this.#server.call('turn/steer', { threadId: this.#threadId, expectedTurnId, input: inputOf(text) }).then(
      () => true,
      () => false,
    );
  }

  /** Ends the thread's MCP servers, and frees it for a later turn or for Codex's own interface. */
  async unload(): Promise<void> {
    this.#turnId.resolve(null);
    const deadline = setTimeout(this.#unloaded.resolve, DEADLINE_MS);
    this.#server.call('thread/unsubscribe', { threadId: this.#threadId }).then(
      ({ status }) => status === 'notLoaded' && this.#unloaded.resolve(),
      () => this.#unloaded.resolve(),
    );
    await this.#unloaded.promise;
    clearTimeout(deadline);
    this.#listening[Symbol.dispose]();
  }

  #follow({ method, params }: Notification): void {
    if (method === 'turn/started') this.#turnId.resolve(params.turn.id);
    if (method === 'turn/completed') {
      const { status, error } = params.turn;
      this.#ended.resolve(status === 'completed' ? null : (this.#refusal ?? error ?? UNEXPLAINED));
    }
    if (method === 'thread/closed') {
      this.#ended.reject(new ZswError('engine_crashed', 'Codex closed the thread in mid-turn.', 'Try again.'));
      this.#unloaded.resolve();
    }
    // Codex would try a refused key again and again.
    if (method === 'error' && params.willRetry && classify(params.error) === 'auth_failed') {
      this.#refusal = params.error;
      void this.#interrupt();
    }
  }

  async #interrupt(): Promise<void> {
    if (this.#deadline) return;
    // A server that does not obey may still be running the agent. Its other agents carry on in a new one.
    this.#deadline = setTimeout(() => void this.#server.close(), DEADLINE_MS);
    const turnId = await this.#turnId.promise;
    // It is refused if the turn has just ended by itself.
    if (turnId) await this.#server.call('turn/interrupt', { threadId: this.#threadId, turnId }).catch(() => {});
  }
}
