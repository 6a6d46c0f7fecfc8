import { randomUUID } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import split from 'split2';
import { type Environment, toFailure, ZswError } from '../../contract/index.ts';
import { endRunProcesses, GRACE_MS, markedEnv } from '../../system/processes.ts';
import type { Child, Launcher } from '../child.ts';
import { redact, secretsIn } from '../model-errors.ts';
import type { ControlMessage, Message, Request, Response } from './protocol.ts';

export interface Listener {
  hear(message: Message, line: string): void;
  answer?(request: Request): Promise<object>;
  onGone(error: ZswError): void;
}

const KEPT_OUTPUT = 2000;
const MAX_LINE_LENGTH = 256 * 1024 * 1024;
const REMEDY = 'Try again. If it keeps happening, run `claude doctor`.';

/** A Claude Code process and the control protocol on its standard streams. */
export class ClaudeProcess {
  /** Gives what to report to anyone still waiting, once the process and all that it started is gone. */
  readonly gone: Promise<ZswError>;
  /** False from the first sign of its end. */
  alive = true;
  listener: Listener | null = null;
  readonly #child: Promise<Child>;
  readonly #waiting = new Map<string, Pick<PromiseWithResolvers<never>, 'resolve' | 'reject'>>();
  #output = '';

  constructor(launch: Launcher, env: Environment) {
    const mark = randomUUID();
    this.#child = launch(markedEnv(env, mark), (text) => {
      this.#output = (this.#output + text).slice(-KEPT_OUTPUT);
    });
    this.gone = this.#listen()
      .catch((error) => toFailure(error).message)
      .then(async (how) => {
        this.alive = false;
        await endRunProcesses(mark);
        const lastWords = redact(stripVTControlCharacters(this.#output), secretsIn(env)).trim();
        const message = `Claude Code stopped unexpectedly (${how}).${lastWords && `\n${lastWords}`}`;
        const error = new ZswError('engine_crashed', message, REMEDY);
        for (const { reject } of this.#waiting.values()) reject(error);
        this.listener?.onGone(error);
        return error;
      });
  }

  /** Gives the id by which Claude Code echoes it. Unless it is a `command`, neither `/name` nor `@file` is expanded. */
  say(content: string, kind: 'text' | 'command' = 'text'): string {
    const uuid = randomUUID();
    this.#send({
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
    this.#send({ type: 'control_request', request_id: id, request });
    return promise.finally(() => this.#waiting.delete(id));
  }

  resize(columns: number, rows: number): void {
    this.#withChild((child) => child.resize(columns, rows));
  }

  /** At the end of its input Claude Code finishes what it is doing, saves the conversation and leaves. */
  async close(): Promise<void> {
    this.ask({ subtype: 'interrupt', cancel_queued: true }).catch(() => {});
    this.alive = false;
    this.#withChild(async ({ channel }) => (await channel).end());
    const deadline = setTimeout(() => this.#withChild((child) => child.kill()), GRACE_MS);
    await this.gone;
    clearTimeout(deadline);
  }

  /** Says how the process ended, after its last message. */
  async #listen(): Promise<string> {
    const child = await this.#child;
    const channel = await child.channel;
    const { promise: drained, resolve } = Promise.withResolvers<unknown>();
    channel.on('error', resolve).on('close', resolve);
    channel
      .pipe(split('\n', { maxLength: MAX_LINE_LENGTH }))
      .on('data', (line: string) => this.#receive(line))
      .on('error', () => child.kill())
      .on('close', resolve);
    const how = await child.exited;
    this.alive = false;
    // A hook's process may have inherited the stream.
    const deadline = setTimeout(resolve, GRACE_MS);
    await drained;
    clearTimeout(deadline);
    channel.destroy();
    return how;
  }

  #receive(line: string): void {
    try {
      const message: Message | ControlMessage = JSON.parse(line);
      if (message.type === 'control_request') void this.#answer(message.request_id, message.request);
      else if (message.type === 'control_response') this.#settle(message.response);
      else this.listener?.hear(message, line);
    } catch {
      // A wrapper script's own output, or a message of a form that a newer version has changed.
      this.#output = `${this.#output}${line}\n`.slice(-KEPT_OUTPUT);
    }
  }

  #settle({ request_id: id, response, error }: Response): void {
    const waiting = this.#waiting.get(id);
    if (error) waiting?.reject(new ZswError('engine_crashed', `Claude Code refused a request: ${error}`, REMEDY));
    else waiting?.resolve(response as never);
  }

  async #answer(id: string, request: Request): Promise<void> {
    const reply = (fields: object) => this.#send({ type: 'control_response', response: { request_id: id, ...fields } });
    try {
      if (!this.listener?.answer) throw new Error('The turn has ended.');
      reply({ subtype: 'success', response: await this.listener.answer(request) });
    } catch (error) {
      reply({ subtype: 'error', error: toFailure(error).message });
    }
  }

  #send(message: object): void {
    this.#withChild(async (child) => {
      const channel = await child.channel;
      if (channel.writable) channel.write(`${JSON.stringify(message)}\n`);
    });
  }

  /** A failure to start is reported by {@link gone}. */
  #withChild(use: (child: Child) => unknown): void {
    this.#child.then(use).catch(() => {});
  }
}
