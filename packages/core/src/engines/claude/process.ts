import { randomUUID } from 'node:crypto';
import { type Environment, toFailure, ZswError } from '../../contract/index.ts';
import { EngineProcess } from '../shared/processes/engine-process.ts';
import type { Launcher } from '../shared/processes/launchers.ts';
import type { ControlMessage, Request, Response } from './control.ts';
import { Message } from './messages.ts';

interface Listener {
  hear(message: Message, line: string): void;
  answer?(request: Request): Promise<object>;
  onGone(error: ZswError): void;
}

const REMEDY = 'Try again. If it keeps happening, run `claude doctor`.';

/** A Claude Code process and the control protocol on its standard streams. */
export class ClaudeProcess extends EngineProcess {
  listener: Listener | null = null;
  readonly #waiting = new Map<string, Pick<PromiseWithResolvers<never>, 'resolve' | 'reject'>>();

  constructor(launch: Launcher, env: Environment) {
    super(launch, env, { name: 'Claude Code', remedy: REMEDY });
    this.onMessage((message: ControlMessage | { type?: never; parent_tool_use_id?: unknown }, line) => {
      if (message.type === 'control_request') void this.#answer(message.request_id, message.request);
      else if (message.type === 'control_response') this.#settle(message.response);
      // A skill that runs in a conversation of its own marks that conversation's messages, which are only logged.
      else this.listener?.hear(message.parent_tool_use_id ? { type: 'unknown' } : Message.parse(message), line);
    });
    void this.gone.then((error) => {
      for (const { reject } of this.#waiting.values()) reject(error);
      this.listener?.onGone(error);
    });
  }

  /** Gives the id by which Claude Code echoes it. Unless it is a `command`, neither `/name` nor `@file` is expanded. */
  say(content: string, kind: 'text' | 'command' = 'text'): string {
    const uuid = randomUUID();
    this.send({
      type: 'user',
      uuid,
      message: { role: 'user', content },
      client_composed: kind === 'text' || undefined,
    });
    return uuid;
  }

  async ask<Answer>(request: { subtype: string } & Record<string, unknown>): Promise<Answer> {
    if (!this.alive) throw await this.gone;
    const id = randomUUID();
    const { promise, ...settlers } = Promise.withResolvers<never>();
    this.#waiting.set(id, settlers);
    this.send({ type: 'control_request', request_id: id, request });
    return promise.finally(() => this.#waiting.delete(id));
  }

  /** At the end of its input Claude Code finishes what it is doing, saves the conversation and leaves. */
  override close(): Promise<void> {
    this.ask({ subtype: 'interrupt', cancel_queued: true }).catch(() => {});
    return super.close();
  }

  #settle({ request_id: id, response, error }: Response): void {
    const waiting = this.#waiting.get(id);
    if (error) waiting?.reject(new ZswError('engine_crashed', `Claude Code refused a request: ${error}`, REMEDY));
    else waiting?.resolve(response as never);
  }

  async #answer(id: string, request: Request): Promise<void> {
    const reply = (fields: object) => this.send({ type: 'control_response', response: { request_id: id, ...fields } });
    try {
      if (!this.listener?.answer) throw new Error('The turn has ended.');
      reply({ subtype: 'success', response: await this.listener.answer(request) });
    } catch (error) {
      reply({ subtype: 'error', error: toFailure(error).message });
    }
  }
}
