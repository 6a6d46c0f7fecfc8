import type { EngineEvent } from '../engine.ts';
import { subjectOf } from '../shared/tools/subject.ts';
import { SUMMARIZED } from '../shared/turns/notices.ts';
import { textOf } from '../shared/turns/text-parts.ts';
import { codeOf, withoutPrompt } from './failures.ts';
import type { Block, Message, Result, Retry, StreamEvent } from './messages.ts';
import { Meter } from './meter.ts';
import { SERVER } from './tool-server.ts';

const shownName = (tool: string): string => (tool === 'Bash' ? 'bash' : tool.replace(`mcp__${SERVER}__`, ''));

/** Turns one turn's messages into events, and keeps what its outcome needs. */
export class Reader {
  /** The last thing that the model said. */
  text = '';
  /** Claude Code's name for what went wrong with the last model call. */
  errorKind = '';
  retryAt: number | undefined;
  /** A hook has refused a message, which Claude Code will then never echo. */
  hasBlockedMessage = false;
  /** The process has moved to a model other than the one it was started with. */
  hasChangedModel = false;
  readonly #emit: (event: EngineEvent) => void;
  readonly #meter = new Meter();
  /** Whether the model call under way adds to `text`, or replaces it. */
  #addsToText = false;
  #wasCutOff = false;

  constructor(emit: (event: EngineEvent) => void) {
    this.#emit = emit;
  }

  read(message: Message): void {
    switch (message.type) {
      case 'stream_event':
        this.#readStream(message.event);
        break;
      case 'assistant':
        this.errorKind = message.error ?? '';
        if (!message.error) this.#readBlocks(message.message.content);
        break;
      case 'user':
        this.#readBlocks(message.message.content.filter(({ type }) => type === 'tool_result'));
        break;
      case 'rate_limit_event': {
        // While extra usage pays, the plan's limit stays "rejected" and yet holds nothing up.
        const { status, resetsAt, isUsingOverage } = message.rate_limit_info;
        this.retryAt = status === 'rejected' && !isUsingOverage && resetsAt ? resetsAt * 1000 : undefined;
        break;
      }
      case 'system':
        this.#readSystem(message);
        break;
      case 'result':
        this.settle(message);
        break;
    }
  }

  /** Reports the cost so far. A turn may end without a result. */
  settle(result?: Result): void {
    const usage = this.#meter.settle(result?.model_usage_since_last_result);
    if (usage) this.#emit({ type: 'usage', usage });
  }

  #readStream(event: StreamEvent): void {
    if (event.type === 'message_start') {
      this.#meter.callBegan(event.message.usage);
      // At the output limit Claude Code has the model go on where it stopped.
      this.#addsToText &&= this.#wasCutOff;
    } else if (event.type === 'content_block_delta') {
      if (event.delta.text) this.#say(event.delta.text);
      if (event.delta.thinking) this.#emit({ type: 'thinking', delta: event.delta.thinking });
    } else if (event.type === 'message_delta') {
      this.#wasCutOff = event.delta.stop_reason === 'max_tokens';
      this.#emit({ type: 'usage', usage: this.#meter.callEnded(event.usage) });
    }
  }

  #say(delta: string): void {
    this.text = (this.#addsToText ? this.text : '') + delta;
    this.#addsToText = true;
    this.#emit({ type: 'text', delta });
  }

  #readBlocks(blocks: Block[]): void {
    for (const block of blocks) {
      if (block.type === 'tool_use') {
        const { id: callId, name, input } = block;
        this.#emit({ type: 'tool-start', callId, name: shownName(name), subject: subjectOf(input), input });
      } else if (block.type === 'tool_result') {
        const { tool_use_id: callId, content, is_error: failed = false } = block;
        this.#emit({ type: 'tool-end', callId, output: textOf(content), failed });
      } else if (block.type === 'text' && !(this.#addsToText && this.text.includes(block.text))) {
        // When a stream breaks, Claude Code asks again without streaming.
        this.#addsToText = false;
        this.#say(block.text);
      }
    }
  }

  #readSystem(message: Extract<Message, { type: 'system' }>): void {
    if (message.subtype === 'api_retry') {
      this.#readRetry(message);
    } else if (message.subtype === 'compact_boundary') {
      this.#emit(SUMMARIZED);
    } else if (message.subtype === 'model_refusal_fallback') {
      this.hasChangedModel = true;
      this.#emit({ type: 'notice', text: `The model refused, so Claude Code went on with ${message.fallback_model}.` });
    } else if (message.prevent_continuation) {
      this.hasBlockedMessage = true;
      this.#emit({ type: 'notice', text: withoutPrompt(message.content) });
    }
  }

  #readRetry({ error, error_status: status, retry_delay_ms: delayMs }: Retry): void {
    const code = codeOf(error);
    if (code === 'auth_failed') return;
    const reason = status ? `The provider answered ${status} (${error}).` : 'The provider could not be reached.';
    this.#emit({ type: 'retry', reason, delayMs, rateLimited: code === 'rate_limited' });
  }
}
