import { z } from 'zod';
import { type Failure, type Usage, ZswError } from '../../contract/index.ts';
import { redact } from '../../system/redactor.ts';
import type { EngineEvent, TurnOutcome } from '../engine.ts';
import { cutOff, modelFailure, outOfTurns, retryEvent } from '../shared/models/failures.ts';
import { SUMMARIZED } from '../shared/turns/notices.ts';

export const HOW_TO_LOG_IN = "Run `opencode auth login`, or set the provider's API key variable.";

/** OpenCode's own waits are shorter. A longer one is the provider's, and OpenCode would sit it out, even for days. */
const LONGEST_RETRY_MS = 60_000;
/** ACP answers a prompt when OpenCode's event stream says that the session is idle, and never if that event is lost. */
const IDLE_WITHOUT_ANSWER_MS = 30_000;

const STUCK: Failure = {
  code: 'engine_crashed',
  message: 'OpenCode lost track of the turn.',
  remedy: 'Resume the agent.',
};

const amount = z.number().nonnegative().catch(0);
/** A count of another form is zero, so that it cannot hide how a step ended. */
const counts = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((value) => ({ ...Object(value) }), z.object(shape));
const Tokens = counts({
  input: amount,
  output: amount,
  reasoning: amount,
  cache: counts({ read: amount, write: amount }),
});
const Step = z.object({ type: z.literal('step-finish'), reason: z.string(), cost: amount, tokens: Tokens });
const Status = z.object({ type: z.string(), message: z.string().catch(''), next: amount });

/** What is read of `PROGRESS_EVENTS`. A text counts once it has ended, and the user's texts have no times. */
const Event = z.discriminatedUnion('type', [
  Step,
  z.object({
    type: z.literal('text'),
    id: z.string(),
    messageID: z.string(),
    text: z.string().min(1),
    time: z.object({ end: z.number() }),
    synthetic: z.literal(false).optional(),
  }),
  z.object({ type: z.literal('session.compacted') }),
  z.object({ type: z.literal('session.status'), status: Status }),
  z.object({ type: z.literal('session.error'), error: z.object({ data: z.object({ statusCode: z.number() }) }) }),
]);

/** OpenCode reports a cost of zero for a model without a price. */
const usageOf = ({ cost, tokens: { input, output, reasoning, cache } }: z.infer<typeof Step>): Usage => ({
  inputTokens: input,
  outputTokens: output + reasoning,
  totalTokens: input + output + reasoning + cache.read + cache.write,
  cost: cost || null,
});

type Ending = Pick<TurnOutcome, 'failure' | 'retryAt'>;

/** Follows a turn by what the plugin sees inside OpenCode, which is in order and complete where ACP's updates are not. */
export class Progress {
  /** The turn's own session, once it is open. There is none in OpenCode's interface. */
  session = '';
  /** What went wrong, where ACP would say too little or report a success. */
  failure: Failure | null = null;
  /** The HTTP status of the error that ended the turn. */
  status: number | null = null;
  readonly secrets: Set<string>;
  readonly #turn: { model: string; maxTurns: number | null };
  readonly #emit: (event: EngineEvent) => void;
  /** Messages that the model has not seen yet. The first of a turn is its prompt. */
  readonly #unseen: string[] = [];
  /** The text before these may still be on its way, and they would cut it in two. */
  readonly #closingUsage: Usage[] = [];
  readonly #givenUp = Promise.withResolvers<Ending>();
  /** The finished texts of the latest reply, by part. */
  #reply = { id: '', texts: new Map<string, string>() };
  #admitted = Promise.withResolvers<void>();
  #idleTimer: NodeJS.Timeout | undefined;
  #promptSeen = false;
  #steps = 0;

  constructor(turn: { model: string; maxTurns: number | null }, secrets: string[], emit: (event: EngineEvent) => void) {
    this.#turn = turn;
    this.secrets = new Set(secrets);
    this.#emit = emit;
  }

  /** The latest reply. ACP's chunks would also hold what a broken try had streamed before OpenCode repeated it. */
  get text(): string {
    return [...this.#reply.texts.values()].join('');
  }

  /** Settles when OpenCode next takes a message in. */
  get admitted(): Promise<void> {
    return this.#admitted.promise;
  }

  /** Settles if ACP's answer is not worth waiting for. */
  get givenUp(): Promise<Ending> {
    return this.#givenUp.promise;
  }

  admit(session: string, messageId: string): void {
    if (session !== this.session) return;
    this.#unseen.push(messageId);
    this.#admitted.resolve();
    this.#admitted = Promise.withResolvers();
  }

  calling(session: string, messageId: string, keys: string[]): void {
    for (const key of keys) this.secrets.add(key);
    if (session !== this.session) return;
    const { maxTurns } = this.#turn;
    if (maxTurns !== null && this.#steps >= maxTurns) {
      this.failure = outOfTurns(maxTurns);
      throw ZswError.from(this.failure);
    }
    this.failure = null;
    // Ids ascend. The latest may be of a message of OpenCode's own, which asks for a summary.
    for (const _seen of this.#unseen.splice(0, this.#unseen.findLastIndex((id) => id <= messageId) + 1)) {
      this.#emit(this.#promptSeen ? { type: 'steered' } : { type: 'session', session });
      this.#promptSeen = true;
    }
  }

  hear(session: string, said: unknown): void {
    const event = Event.safeParse(said).data;
    const isOwn = session === this.session;
    if (event?.type === 'step-finish') this.#endStep(event, isOwn);
    if (event?.type === 'session.status' && event.status.type === 'retry') this.#retry(event.status);
    if (!isOwn) return;
    if (event?.type === 'session.status') this.#changeStatus(event.status.type);
    if (event?.type === 'session.compacted') this.#emit(SUMMARIZED);
    if (event?.type === 'session.error') this.status ??= event.error.data.statusCode;
    if (event?.type === 'text') {
      if (event.messageID !== this.#reply.id) this.#reply = { id: event.messageID, texts: new Map() };
      this.#reply.texts.set(event.id, event.text);
    }
  }

  stuck(): void {
    this.#givenUp.resolve({ failure: STUCK });
  }

  end(): void {
    clearTimeout(this.#idleTimer);
    for (const usage of this.#closingUsage) this.#emit({ type: 'usage', usage });
  }

  #endStep(step: z.infer<typeof Step>, isOwn: boolean): void {
    if (isOwn && step.reason !== 'tool-calls') this.#closingUsage.push(usageOf(step));
    else this.#emit({ type: 'usage', usage: usageOf(step) });
    if (!isOwn) return;
    this.#steps++;
    const { model } = this.#turn;
    // Unless another call follows, ACP reports these as an ordinary end.
    if (step.reason === 'length') this.failure = cutOff(model);
    if (step.reason === 'error') this.failure = modelFailure(model, 'The reply ended in an error', HOW_TO_LOG_IN);
  }

  #changeStatus(status: string): void {
    clearTimeout(this.#idleTimer);
    if (status === 'idle') this.#idleTimer = setTimeout(() => this.stuck(), IDLE_WITHOUT_ANSWER_MS);
    if (status === 'retry') this.#reply.id = '';
  }

  #retry({ message, next }: z.infer<typeof Status>): void {
    const error = redact(message, [...this.secrets]);
    const event = retryEvent(error, Math.max(0, next - Date.now()));
    if (event.rateLimited && event.delayMs > LONGEST_RETRY_MS) {
      this.#givenUp.resolve({ failure: modelFailure(this.#turn.model, error, HOW_TO_LOG_IN), retryAt: next });
    } else {
      this.#emit(event);
    }
  }
}
