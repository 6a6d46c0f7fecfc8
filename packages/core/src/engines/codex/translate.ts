import type { EngineEvent } from '../engine.ts';
import { subjectOf } from '../shared/tools/subject.ts';
import { SUMMARIZED } from '../shared/turns/notices.ts';
import { textOf } from '../shared/turns/text-parts.ts';
import { classify, reasonOf } from './failures.ts';
import type { FileChange, HookRun, Item, Notification, Tokens } from './messages.ts';

export const pathsOf = (changes: FileChange[]): string[] =>
  changes.flatMap(({ path, kind }) => (kind.move_path ? [path, kind.move_path] : path));

/** How an item shows as a tool call. The output is whole once the item is. */
function asToolCall(item: Item): { name: string; input: unknown; output: string } | null {
  switch (item.type) {
    case 'fileChange': {
      const diffs = item.changes.map(({ diff }) => diff).join('\n');
      const output =
        item.status === 'completed' ? diffs : `The patch ${item.status === 'declined' ? 'was not allowed' : 'failed'}.`;
      return { name: 'apply_patch', input: { path: pathsOf(item.changes).join(', ') }, output };
    }
    case 'mcpToolCall': {
      const output = item.error?.message ?? textOf(item.result?.content);
      return { name: `mcp__${item.server}__${item.tool}`, input: item.arguments, output };
    }
    case 'webSearch':
      return { name: 'web_search', input: { query: item.query }, output: '' };
    case 'imageView':
      return { name: 'view_image', input: { path: item.path }, output: '' };
    default:
      return null;
  }
}

/** The model is told of a hook that refuses a tool, and a Stop hook speaks only once the answer is whole. */
const halts = ({ eventName, status }: HookRun): boolean =>
  ['blocked', 'stopped'].includes(status) &&
  !['preToolUse', 'permissionRequest', 'postToolUse', 'stop'].includes(eventName);

/** Turns one turn's notifications into events. */
export class Translator {
  /** The last thing that the model said. */
  text = '';
  /** What a hook said as it halted the turn, unless the model has spoken since. */
  haltedWith: string | null = null;
  readonly #threadId: string;
  /** Replies that have had a delta. Some providers do not stream. */
  readonly #streamed = new Set<string>();
  #started = false;
  #prompted = false;
  #tokensSoFar = 0;

  constructor(threadId: string) {
    this.#threadId = threadId;
  }

  translate({ method, params }: Notification): EngineEvent[] {
    switch (method) {
      case 'turn/started':
        this.#started = true;
        return [];
      case 'item/agentMessage/delta':
        this.text = (this.#streamed.has(params.itemId) ? this.text : '') + params.delta;
        this.#streamed.add(params.itemId);
        return [{ type: 'text', delta: params.delta }];
      case 'item/reasoning/textDelta':
      case 'item/reasoning/summaryTextDelta':
        return [{ type: 'thinking', delta: params.delta }];
      case 'item/reasoning/summaryPartAdded':
        return params.summaryIndex > 0 ? [{ type: 'thinking', delta: '\n\n' }] : [];
      case 'item/started': {
        const call = asToolCall(params.item);
        if (!call) return [];
        const { name, input } = call;
        return [{ type: 'tool-start', callId: params.item.id, name, subject: subjectOf(input), input }];
      }
      case 'item/completed':
        return this.#complete(params.item);
      case 'thread/tokenUsage/updated':
        return this.#count(params.tokenUsage);
      case 'error': {
        const code = classify(params.error);
        if (!params.willRetry || code === 'auth_failed') return [];
        return [{ type: 'retry', reason: reasonOf(params.error), delayMs: 0, rateLimited: code === 'rate_limited' }];
      }
      case 'hook/completed':
        if (halts(params.run)) this.haltedWith = params.run.entries.map(({ text }) => text).join('\n');
        return [];
      case 'warning':
        return [{ type: 'notice', text: params.message }];
      default:
        return [];
    }
  }

  #complete(item: Item): EngineEvent[] {
    if (item.type === 'userMessage') {
      if (this.#prompted) return [{ type: 'steered' }];
      this.#prompted = true;
      return [{ type: 'session', session: this.#threadId }];
    }
    if (item.type === 'agentMessage') {
      this.haltedWith = null;
      this.text = item.text || this.text;
      return this.#streamed.delete(item.id) ? [] : [{ type: 'text', delta: item.text }];
    }
    if (item.type === 'contextCompaction') return [SUMMARIZED];
    const call = asToolCall(item);
    if (!call) return [];
    const failed = 'status' in item && item.status !== 'completed';
    return [{ type: 'tool-end', callId: item.id, output: call.output, failed }];
  }

  /** Codex repeats the last call's figures when it loads a thread, and when only the account's limits have changed. */
  #count({ total, last }: { total: Tokens; last: Tokens }): EngineEvent[] {
    const isNew = this.#started && total.totalTokens !== this.#tokensSoFar;
    this.#tokensSoFar = total.totalTokens;
    const { inputTokens, cachedInputTokens, cacheWriteInputTokens, outputTokens } = last;
    const usage = {
      inputTokens: Math.max(0, inputTokens - cachedInputTokens - cacheWriteInputTokens),
      outputTokens,
      totalTokens: inputTokens + outputTokens,
    };
    return isNew ? [{ type: 'usage', usage: { ...usage, cost: null } }] : [];
  }
}
