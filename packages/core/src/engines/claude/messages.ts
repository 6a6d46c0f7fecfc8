// What zsw reads of Claude Code's stream. @anthropic-ai/claude-agent-sdk has the types of the whole.

import { z } from 'zod';
import { orUnknown } from '../shared/processes/unknown-message.ts';

const count = z.number().nonnegative();
/** For a field whose loss must not cost the message. */
const text = z.string().optional().catch(undefined);
const kind = <const Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) =>
  z.object({ type: z.literal(type), ...fields });
const system = <const Subtype extends string, Fields extends z.ZodRawShape>(subtype: Subtype, fields: Fields) =>
  kind('system', { subtype: z.literal(subtype), ...fields });

const Text = kind('text', { text: z.string() });

const Block = orUnknown(
  z.discriminatedUnion('type', [
    Text,
    kind('tool_use', { id: z.string(), name: z.string(), input: z.unknown() }),
    kind('tool_result', {
      tool_use_id: z.string(),
      content: z.union([z.string(), z.array(orUnknown(Text))]).optional(),
      is_error: z.boolean().optional(),
    }),
  ]),
);

const TokenCounts = z.object({
  input_tokens: count.nullish(),
  output_tokens: count.nullish(),
  cache_read_input_tokens: count.nullish(),
  cache_creation_input_tokens: count.nullish(),
});

const StreamEvent = orUnknown(
  z.discriminatedUnion('type', [
    kind('message_start', { message: z.object({ usage: TokenCounts.catch({}) }) }),
    kind('content_block_delta', { delta: z.object({ text, thinking: text }) }),
    kind('message_delta', { delta: z.object({ stop_reason: text }), usage: TokenCounts.catch({}) }),
  ]),
);

const ModelUsage = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
  costUSD: count,
  costBasis: text,
});

/** It ends a turn, so it is read whatever it holds. */
const Result = kind('result', {
  is_error: z.boolean().catch(true),
  /** Absent if the model was never asked. */
  terminal_reason: text,
  startup_failure_reason: text,
  stop_reason: text,
  result: text,
  errors: z.array(z.string()).catch([]),
  /** Not in the SDK's types. Their totals go back to the start of the conversation, even after a resume or a fork. */
  model_usage_since_last_result: z.record(z.string(), ModelUsage).optional().catch(undefined),
});

const Retry = system('api_retry', {
  attempt: count,
  retry_delay_ms: count,
  error_status: z.number().nullable(),
  error: z.string(),
  usage_limit: z.object({ resets_at: count }).optional(),
});

export const Message = orUnknown(
  z.discriminatedUnion('type', [
    kind('stream_event', { event: StreamEvent }),
    // With `error`, its text is Claude Code's account of a failed call.
    kind('assistant', { message: z.object({ content: z.array(Block) }), error: text }),
    kind('user', {
      message: z.object({ content: z.array(Block).catch([]) }),
      isReplay: z.boolean().optional(),
      uuid: text,
      session_id: text,
    }),
    kind('rate_limit_event', {
      rate_limit_info: z.object({
        status: z.string(),
        resetsAt: count.optional(),
        isUsingOverage: z.boolean().optional(),
      }),
    }),
    kind('conversation_reset', {}),
    Result,
    z.discriminatedUnion('subtype', [
      Retry,
      system('compact_boundary', {}),
      system('model_refusal_fallback', { fallback_model: z.string() }),
      system('informational', { content: z.string(), prevent_continuation: z.boolean().optional() }),
    ]),
  ]),
);

export type Block = z.infer<typeof Block>;
export type TokenCounts = z.infer<typeof TokenCounts>;
export type StreamEvent = z.infer<typeof StreamEvent>;
export type ModelUsage = z.infer<typeof ModelUsage>;
export type Result = z.infer<typeof Result>;
export type Retry = z.infer<typeof Retry>;
export type Message = z.infer<typeof Message>;
