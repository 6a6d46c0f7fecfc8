import { redact, secretsIn } from '../../system/redactor.ts';
import type { EngineEvent, Turn, TurnOutcome } from '../engine.ts';
import { modelFailure, retryEvent } from '../shared/models/failures.ts';
import { subjectOf } from '../shared/tools/subject.ts';
import { withTerminal } from '../shared/turns/terminal-view.ts';
import { type Payload, SessionEvent } from './protocol.ts';

export const HOW_TO_LOG_IN = 'Run `zcode login`, or add a key to its provider_config.json.';

const withStatus = (status = 0, message = ''): string => `${status || ''} ${message}`.trim() || 'It gave no reason';

/** Follows one turn's session events. */
export class SessionEvents {
  text = '';
  /** Set as one of zcode's turns ends. A background job that finishes starts another. */
  outcome: TurnOutcome | null = null;
  readonly #emit: (event: EngineEvent) => void;
  readonly #model: string;
  readonly #secrets: string[];
  /** A call's arguments may be sent only as the model streams them. */
  readonly #inputs = new Map<string, unknown>();
  readonly #openCalls = new Set<string>();
  #session = '';
  #replyEnded = false;
  #usageCounted = false;

  constructor({ emit, model, env }: Pick<Turn, 'emit' | 'model' | 'env'>, keys: string[]) {
    this.#emit = withTerminal(emit, 'everything');
    this.#model = model;
    this.#secrets = [...keys, ...secretsIn(env)];
  }

  withoutKeys(text: string): string {
    return redact(text, this.#secrets);
  }

  fail(error: string): void {
    this.outcome = { text: this.text, failure: modelFailure(this.#model, this.withoutKeys(error), HOW_TO_LOG_IN) };
  }

  receive(event: unknown): void {
    const { type, sessionId, payload } = SessionEvent.parse(event);
    this.#emit({ type: 'raw', line: this.withoutKeys(JSON.stringify(event)) });
    if (type === 'turn.started' && sessionId && !this.#session) {
      this.#session = sessionId;
      this.#emit({ type: 'session', session: sessionId });
    }
    // A turn can fail before it has started.
    const isOwn = this.#session ? sessionId === this.#session : type === 'turn.failed';
    if (isOwn && payload.source !== 'subagent') this.#follow(type, payload);
  }

  #follow(type: string, payload: Payload): void {
    const { error, statusCode, message, delayMs = 0 } = payload;
    switch (type) {
      case 'turn.started':
        this.outcome = null;
        this.#usageCounted = false;
        break;
      case 'model.streaming':
        this.#stream(payload);
        break;
      case 'tool.updated':
        this.#advanceTool(payload);
        break;
      case 'permission.resolved':
        if (payload.decision === 'deny') this.#endTool(payload, payload.reason, true);
        break;
      // Both the end of a model call and a retry come under this name.
      case 'session.updated':
        if (payload.stopReason) this.#count(payload);
        if (payload.type !== 'model_retry_scheduled') break;
        this.#replyEnded = true;
        this.#emit(retryEvent(this.withoutKeys(withStatus(statusCode, message)), delayMs));
        break;
      case 'turn.completed':
        this.#complete(payload);
        break;
      case 'turn.failed':
        this.fail(withStatus(error?.attribution?.statusCode, error?.message));
        break;
    }
  }

  #stream({ kind, delta = '', toolCallId = '', input }: Payload): void {
    if (kind === 'tool_call') this.#inputs.set(toolCallId, input);
    if (kind === 'reasoning_delta') this.#emit({ type: 'thinking', delta });
    if (kind !== 'text_delta') return;
    this.text = (this.#replyEnded ? '' : this.text) + delta;
    this.#replyEnded = false;
    this.#emit({ type: 'text', delta });
  }

  #advanceTool(payload: Payload): void {
    const { kind, toolCallId: callId = '', toolName = '', result, error } = payload;
    if (kind === 'result') this.#endTool(payload, result?.content, result?.success === false);
    if (kind === 'error') this.#endTool(payload, error?.message, true);
    if (kind !== 'scheduled') return;
    this.#replyEnded = true;
    const input = payload.input ?? this.#inputs.get(callId);
    this.#inputs.delete(callId);
    this.#openCalls.add(callId);
    const name = toolName === 'Bash' ? 'bash' : toolName;
    this.#emit({ type: 'tool-start', callId, name, subject: subjectOf(input), input });
  }

  #endTool({ toolCallId: callId = '' }: Payload, said: unknown = '', failed: boolean): void {
    if (!this.#openCalls.delete(callId)) return;
    const output = typeof said === 'string' ? said : JSON.stringify(said);
    this.#emit({ type: 'tool-output', callId, delta: output });
    this.#emit({ type: 'tool-end', callId, output, failed });
  }

  /** Each model call is counted as it ends, since a turn that fails or is stopped gives no total. */
  #count({ usage }: Payload): void {
    if (!usage) return;
    this.#usageCounted = true;
    // zcode counts cached tokens as input.
    const { inputTokens: input = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
    const inputTokens = Math.max(0, input - cacheReadTokens - cacheWriteTokens);
    this.#emit({ type: 'usage', usage: { inputTokens, outputTokens, totalTokens: input + outputTokens, cost: null } });
  }

  #complete(payload: Payload): void {
    const { response, resultType } = payload;
    this.#replyEnded = true;
    if (!this.#usageCounted) this.#count(payload);
    this.text = response || this.text;
    if (resultType === 'success') this.outcome = { text: this.text, failure: null };
    else this.fail(`The turn ended unfinished (${resultType})`);
  }
}
