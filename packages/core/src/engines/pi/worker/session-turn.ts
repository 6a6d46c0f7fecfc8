import type { AgentSession, AgentSessionEvent } from '@earendil-works/pi-coding-agent';
import type { Failure } from '../../../contract/index.ts';
import { GRACE_MS } from '../../../system/processes.ts';
import type { EngineEvent, TurnOutcome } from '../../engine.ts';
import { classifyModelError, retryAfter } from '../../shared/models/errors.ts';
import { outOfTurns } from '../../shared/models/failures.ts';
import { textOf } from '../../shared/turns/text-parts.ts';
import type { TurnHost, TurnRequest } from '../protocol.ts';
import { replyFailure, STOPPED_BY_EXTENSION } from './failures.ts';
import { closeSession, openSession } from './open-session.ts';
import type { Message, Reply } from './sdk.ts';
import { ANSWER_TOOL } from './tools.ts';
import { didFail, translate } from './translate.ts';

/** After a stop, time for commands to be killed. A session that needs longer is stuck in an extension. */
const ABANDON_AFTER_MS = GRACE_MS + 500;

/** One turn of one conversation, inside a worker. */
export class SessionTurn {
  readonly #request: TurnRequest;
  readonly #host: TurnHost;
  readonly #emit: (event: EngineEvent) => void;
  /** Steering messages that have not yet entered the conversation. */
  readonly #steering = new Set<Message>();
  readonly #abandoned = Promise.withResolvers<null>();
  #session: AgentSession | undefined;
  #state: 'running' | 'ending' | 'aborted' = 'running';
  #announced = false;
  #modelCalls = 0;
  #lastReply: Reply | undefined;
  #text = '';
  #structured: unknown;
  #failure: Failure | undefined;
  /** What the provider's last response named as the time to try again. */
  #retryAt: number | undefined;

  constructor(request: TurnRequest, host: TurnHost, emit: (event: EngineEvent) => void) {
    this.#request = request;
    this.#host = host;
    this.#emit = emit;
  }

  async run(): Promise<TurnOutcome> {
    try {
      const failure = await Promise.race([this.#converse(), this.#abandoned.promise]);
      const outcome = { text: this.#text, structured: this.#structured };
      if (this.#state === 'aborted') return { ...outcome, failure: null };
      return { ...outcome, failure, retryAt: failure?.code === 'rate_limited' ? this.#retryAt : undefined };
    } finally {
      this.#end();
      if (this.#session) await Promise.race([closeSession(this.#session), this.#abandoned.promise]);
    }
  }

  steer(text: string): boolean {
    if (this.#state !== 'running') return false;
    // Given straight to the agent, since the session would read a leading slash as a command.
    const message: Message = { role: 'user', content: [{ type: 'text', text }], timestamp: Date.now() };
    this.#steering.add(message);
    this.#session?.agent.steer(message);
    return true;
  }

  abort(): void {
    this.#end();
    this.#state = 'aborted';
    void this.#session?.abort();
    setTimeout(() => this.#abandoned.resolve(null), ABANDON_AFTER_MS);
  }

  async #converse(): Promise<Failure | null> {
    const { session, model } = await openSession(this.#request, this.#host, this.#emit);
    if (this.#state !== 'running') return closeSession(session).then(() => null);
    this.#attach(session);
    await session.prompt(this.#request.prompt, { expandPromptTemplates: false });
    return this.#failure ?? replyFailure(model, this.#lastReply);
  }

  #attach(session: AgentSession): void {
    this.#session = session;
    session.subscribe((event) => this.#observe(event, session));
    for (const message of this.#steering) session.agent.steer(message);
    const { finishTurn, onResponse } = session.agent;
    session.agent.onResponse = (response, model) => {
      this.#retryAt = retryAfter(response.headers);
      return onResponse?.(response, model);
    };
    session.agent.finishTurn = async (step, signal) => {
      const decision = await finishTurn?.(step, signal);
      if (!this.#isLastReply(step.message)) return decision ?? undefined;
      this.#end();
      return { action: 'end' };
    };
  }

  /** pi goes on for as long as a message is queued. */
  #end(): void {
    if (this.#state === 'running') this.#state = 'ending';
    this.#session?.agent.clearAllQueues();
  }

  /** Called after each reply and its tool calls. */
  #isLastReply(reply: Reply): boolean {
    if (didFail(reply)) return false;
    const { schema, maxTurns } = this.#request;
    const calls = reply.content.filter((block) => block.type === 'toolCall');
    const answer = calls.findLast(({ name }) => name === ANSWER_TOOL);
    if (schema && answer) {
      // pi salvages what it can of broken JSON, which might pass for a whole answer.
      if (reply.stopReason !== 'length' && !answer.argumentsError) this.#structured = answer.arguments;
      return true;
    }
    if (maxTurns === null || ++this.#modelCalls < maxTurns) return false;
    if (calls.length > 0) this.#failure = outOfTurns(maxTurns);
    return true;
  }

  #observe(event: AgentSessionEvent, session: AgentSession): void {
    // A stop that came while pi was still preparing the prompt found nothing to abort.
    if (event.type === 'agent_start' && this.#state === 'aborted') void session.abort();
    if (event.type === 'agent_settled' && event.aborted) this.#failure ??= STOPPED_BY_EXTENSION;
    if (event.type === 'message_end') this.#noteMessage(event.message, session);
    if (event.type === 'auto_retry_start' && this.#isTooSoon(event)) {
      // pi's own retries ignore the header. It begins to wait only after this event.
      queueMicrotask(() => session.abortRetry());
      return;
    }
    for (const translated of translate(event)) this.#emit(translated);
  }

  #isTooSoon({ errorMessage, delayMs }: { errorMessage: string; delayMs: number }): boolean {
    return classifyModelError(errorMessage) === 'rate_limited' && (this.#retryAt ?? 0) > Date.now() + delayMs;
  }

  #noteMessage(message: Message, { sessionFile }: AgentSession): void {
    if (message.role === 'assistant') {
      this.#lastReply = message;
      this.#text = textOf(message.content) || this.#text;
    }
    // pi creates the file with the first prompt. Before that there is nothing to continue.
    if (message.role === 'user' && sessionFile && !this.#announced) {
      this.#announced = true;
      this.#emit({ type: 'session', session: sessionFile });
    }
    if (this.#steering.delete(message)) this.#emit({ type: 'steered' });
  }
}
