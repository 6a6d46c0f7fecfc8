import type { AgentSessionEvent } from '@earendil-works/pi-coding-agent';
import type { EngineEvent } from '../../engine.ts';
import { retryEvent } from '../../shared/models/failures.ts';
import { subjectOf } from '../../shared/tools/subject.ts';
import { textOf } from '../../shared/turns/text-parts.ts';
import type { Reply } from './sdk.ts';

/** pi reports a cost of zero both for a model without a price and for a server that counts no tokens. */
const usageEvent = ({ input, output, cacheRead, cacheWrite, cost }: Reply['usage']): EngineEvent => ({
  type: 'usage',
  usage: {
    inputTokens: input,
    outputTokens: output,
    totalTokens: input + output + cacheRead + cacheWrite,
    cost: cost.total || null,
  },
});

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
      const wasRefused = didFail(message) && message.usage.totalTokens === 0 && message.content.length === 0;
      return wasRefused ? [] : [usageEvent(message.usage)];
    }
    case 'tool_execution_start': {
      const { toolCallId: callId, toolName: name, args: input } = event;
      return [{ type: 'tool-start', callId, name, subject: subjectOf(input), input }];
    }
    case 'tool_execution_end':
      return [
        { type: 'tool-end', callId: event.toolCallId, output: textOf(event.result.content), failed: event.isError },
      ];
    case 'auto_retry_start':
    case 'summarization_retry_scheduled':
      return [retryEvent(event.errorMessage, event.delayMs)];
    case 'entry_appended':
      // Calls outside the conversation, such as those that keep a prompt cache warm.
      return event.entry.type === 'usage' ? [usageEvent(event.entry.usage)] : [];
    case 'compaction_end': {
      if (!event.result) return [];
      const notice: EngineEvent = {
        type: 'notice',
        text: 'Earlier messages were summarized to fit the context window.',
      };
      return event.result.usage ? [usageEvent(event.result.usage), notice] : [notice];
    }
    default:
      return [];
  }
}
