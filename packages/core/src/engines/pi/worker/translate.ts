import type { AgentSessionEvent } from '@earendil-works/pi-coding-agent';
import type { EngineEvent } from '../../engine.ts';
import { retryEvent } from '../../shared/models/failures.ts';
import { subjectOf } from '../../shared/tools/subject.ts';
import { SUMMARIZED } from '../../shared/turns/notices.ts';
import { textOf } from '../../shared/turns/text-parts.ts';
import type { Reply } from './sdk.ts';

// Nothing checks what an extension's tool or provider gives, and a listener that throws would end the turn.

const amount = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0);

/** pi reports a cost of zero both for a model without a price and for a server that counts no tokens. */
function usageEvent(usage: Partial<Reply['usage']> | undefined): EngineEvent {
  const [inputTokens, outputTokens] = [amount(usage?.input), amount(usage?.output)];
  const totalTokens = inputTokens + outputTokens + amount(usage?.cacheRead) + amount(usage?.cacheWrite);
  return { type: 'usage', usage: { inputTokens, outputTokens, totalTokens, cost: amount(usage?.cost?.total) || null } };
}

const outputOf = (content: unknown): string =>
  typeof content === 'string'
    ? content
    : textOf([content].flat().filter((part) => typeof Object(part).text === 'string') as { type: string }[]);

export const didFail = ({ stopReason }: Reply): boolean => stopReason === 'error' || stopReason === 'aborted';

export function translate(event: AgentSessionEvent): EngineEvent[] {
  switch (event.type) {
    case 'message_update': {
      const update = event.assistantMessageEvent;
      if (update.type === 'text_delta') return [{ type: 'text', delta: update.delta }];
      return update.type === 'thinking_delta' ? [{ type: 'thinking', delta: update.delta }] : [];
    }
    case 'message_end': {
      const { message } = event;
      if (message.role === 'toolResult' && message.usage) return [usageEvent(message.usage)];
      if (message.role !== 'assistant') return [];
      // A call that was refused outright cost nothing, and must not make the run's cost unknown.
      const wasRefused = didFail(message) && !message.usage?.totalTokens && message.content.length === 0;
      return wasRefused ? [] : [usageEvent(message.usage)];
    }
    case 'tool_execution_start': {
      const { toolCallId: callId, toolName: name, args: input } = event;
      return [{ type: 'tool-start', callId, name, subject: subjectOf(input), input }];
    }
    case 'tool_execution_end':
      return [
        { type: 'tool-end', callId: event.toolCallId, output: outputOf(event.result?.content), failed: event.isError },
      ];
    case 'auto_retry_start':
    case 'summarization_retry_scheduled':
      return [retryEvent(event.errorMessage, event.delayMs)];
    case 'entry_appended':
      // Calls outside the conversation, such as those that keep a prompt cache warm.
      return event.entry.type === 'usage' ? [usageEvent(event.entry.usage)] : [];
    case 'compaction_end':
      if (!event.result) return event.errorMessage ? [{ type: 'notice', text: event.errorMessage }] : [];
      return event.result.usage ? [usageEvent(event.result.usage), SUMMARIZED] : [SUMMARIZED];
    default:
      return [];
  }
}
