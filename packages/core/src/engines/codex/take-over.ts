// Codex's interface takes zsw for a remote app-server, so that its threads get the settings and checks that turns have.

import { randomUUID } from 'node:crypto';
import { addAbortListener, once } from 'node:events';
import type { AddressInfo } from 'node:net';
import type { WebSocket } from 'ws';
import { toFailure } from '../../contract/index.ts';
import type { Launch } from '../../system/node.ts';
import type { Handover } from '../engine.ts';
import { TOKEN_VARIABLE, withLoopbackToken } from '../shared/processes/loopback.ts';
import { type Supervised, superviseInterface } from '../shared/turns/supervise.ts';
import { textOf } from '../shared/turns/text-parts.ts';
import { AppServer, launchAppServer } from './app-server.ts';
import type { Results } from './calls.ts';
import { hostTools } from './host-tools.ts';
import type { Notification } from './messages.ts';
import { answer, notePatch, type RequestContext } from './requests.ts';
import { checkProfile, threadSettings } from './thread-settings.ts';
import { toolsetOf } from './tools.ts';
import { Translator } from './translate.ts';

const INTERNAL_ERROR = -32603;
/** Parameters by which the interface would choose a thread's access or directory. */
const NOT_ITS_TO_SET = /sandbox|approval|permission|cwd|roots|environments/i;

type Params = Record<string, unknown>;

const withoutAccess = (params: Params): Params =>
  Object.fromEntries(Object.entries(params).filter(([name]) => !NOT_ITS_TO_SET.test(name)));

const setsAccess = (params: Params): boolean =>
  Object.entries(params).some(([name, value]) => value !== null && NOT_ITS_TO_SET.test(name));

/** Stands between one interface and an app-server of its own. */
class Relay {
  readonly #server: AppServer;
  readonly #handover: Handover;
  readonly #context: RequestContext;
  /** By thread. Those that Codex does not save, such as a side conversation, have none. */
  readonly #translators = new Map<string, Translator>();
  /** Stops the commands of the turn that the user interrupts. */
  #interrupt = new AbortController();

  constructor(server: AppServer, handover: Supervised<Handover>) {
    this.#server = server;
    this.#handover = handover;
    this.#context = { ...handover, toolset: toolsetOf(handover.tools), patches: new Map() };
  }

  serve(socket: WebSocket): void {
    this.#server.listen(undefined, {
      notify: (notification, line, threadId = '') => {
        this.#record(notification, threadId);
        socket.send(line);
      },
      answer: (request) => {
        const signal = AbortSignal.any([this.#handover.signal, this.#interrupt.signal]);
        return answer(request, { ...this.#context, signal });
      },
      onCrash: () => socket.close(),
    });
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => void this.#reply(socket, String(data)).catch(() => socket.terminate()));
  }

  async #reply(socket: WebSocket, text: string): Promise<void> {
    const { id, method, params } = JSON.parse(text);
    if (id === undefined || !method) return;
    const reply = await this.#call(method, params).then(
      (result) => ({ result }),
      (error) => ({ error: { code: INTERNAL_ERROR, message: toFailure(error).message } }),
    );
    socket.send(JSON.stringify({ id, ...reply }));
  }

  async #call(method: string, params: Params): Promise<unknown> {
    switch (method) {
      case 'initialize':
        return this.#server.ready;
      case 'thread/start':
        // Codex makes up a title in such a thread, which with the run's tools could do the work a second time.
        if (params.ephemeral) throw new Error('zsw starts no unsaved thread.');
        return this.#open(method, {
          ...params,
          dynamicTools: hostTools(this.#context.toolset, this.#context.pluginTools),
        });
      case 'thread/resume':
      case 'thread/fork':
        return this.#open(method, params);
      case 'turn/start': {
        const environments = [{ environmentId: 'local', cwd: this.#handover.cwd }];
        return this.#server.call(method, { ...withoutAccess(params), environments });
      }
      case 'turn/interrupt':
        this.#interrupt.abort();
        this.#interrupt = new AbortController();
        return this.#server.call(method, params);
      default:
        // Told nothing, the interface would wait for the change for ever.
        if (/^(thread|turn)\/settings\//.test(method) && setsAccess(params))
          throw new Error("A run's access and directory are set in zsw.");
        return this.#server.call(method as keyof Results, params);
    }
  }

  async #open(method: `thread/${'start' | 'resume' | 'fork'}`, params: Params): Promise<unknown> {
    const settings = await threadSettings(this.#server, this.#handover, this.#context.toolset);
    const opened = await this.#server.call(method, { ...withoutAccess(params), ...settings });
    checkProfile(opened, settings);
    if (!params.ephemeral) this.#translators.set(opened.thread.id, new Translator(opened.thread.id));
    return opened;
  }

  #record(notification: Notification, session: string): void {
    const { emit } = this.#handover;
    const { method, params } = notification;
    const translator = this.#translators.get(session);
    notePatch(notification, this.#context);
    if (!translator) return;
    if (method !== 'item/completed' || params.item.type !== 'userMessage') {
      for (const event of translator.translate(notification)) emit(event);
    } else {
      emit({ type: 'session', session });
      emit({ type: 'typed', text: textOf(params.item.content) });
    }
  }
}

/** How to open a conversation in Codex's interface. */
export async function openInterface(file: string, given: Handover): Promise<Launch> {
  const handover = await superviseInterface(given);
  const { env, runId, session, signal } = handover;
  const { WebSocketServer } = await import('ws');
  signal.throwIfAborted();
  const token = randomUUID();
  // With the run's mark it ends with the interface, and has let go of the thread before the next turn.
  const server = new AppServer(launchAppServer(file), env, runId);
  const relay = new Relay(server, handover);
  const listener = new WebSocketServer({
    host: '127.0.0.1',
    port: 0,
    verifyClient: ({ req }, admit) => admit(req.headers.authorization === `Bearer ${token}`),
  });
  listener.on('connection', (socket) => relay.serve(socket));
  addAbortListener(signal, () => {
    listener.close();
    void server.close();
  });
  await once(listener, 'listening', { signal });
  const remote = `ws://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  return {
    file,
    args: ['resume', '--remote', remote, '--remote-auth-token-env', TOKEN_VARIABLE, session],
    env: withLoopbackToken(env, token),
  };
}
