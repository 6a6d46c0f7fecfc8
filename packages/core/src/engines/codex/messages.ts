// What zsw reads of the app-server's own messages. `codex app-server generate-ts --experimental` prints them all.

import { z } from 'zod';

const count = z.number().nonnegative();
const text = z.string();
const item = <const Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) =>
  z.object({ type: z.literal(type), id: text, ...fields });
const message = <const Method extends string[], Params extends z.ZodType>(methods: Method, params: Params) =>
  z.object({ method: z.literal(methods), params });

const Parts = z.array(z.object({ type: text, text: text.optional() }));
const FileChange = z.object({ path: text, kind: z.object({ move_path: text.nullish() }), diff: text });

const Item = z.discriminatedUnion('type', [
  item('userMessage', { content: Parts.catch([]) }),
  item('agentMessage', { text }),
  item('contextCompaction', {}),
  item('fileChange', { status: text, changes: z.array(FileChange) }),
  item('mcpToolCall', {
    status: text,
    server: text,
    tool: text,
    arguments: z.unknown(),
    result: z.object({ content: Parts.catch([]) }).nullish(),
    error: z.object({ message: text }).nullish(),
  }),
  item('webSearch', { query: text }),
  item('imageView', { path: text }),
]);

const TurnError = z.object({
  message: text,
  codexErrorInfo: z
    .union([text, z.record(text, z.object({ httpStatusCode: z.number().nullish() }))])
    .nullable()
    .catch(null),
  additionalDetails: text.nullable().catch(null),
});

const Tokens = z.object({
  totalTokens: count,
  /** Includes those read from the cache and those written to it. */
  inputTokens: count,
  cachedInputTokens: count,
  cacheWriteInputTokens: count.default(0),
  outputTokens: count,
});

const Window = z.object({ usedPercent: count, resetsAt: count.nullish() }).nullish();

const RateLimits = z.object({
  limitId: text.nullish(),
  primary: Window,
  secondary: Window,
  individualLimit: z.object({ remainingPercent: z.number(), resetsAt: count }).nullish(),
});

const HookRun = z.object({ eventName: text, status: text, entries: z.array(z.object({ text })).catch([]) });

const Notification = z.discriminatedUnion('method', [
  message(['turn/started'], z.object({ turn: z.object({ id: text }) })),
  // It ends a turn, so it is read whatever it holds.
  message(
    ['turn/completed'],
    z.object({
      turn: z.object({ status: text, error: TurnError.nullable().catch(null) }).catch({ status: '', error: null }),
    }),
  ),
  message(['item/started'], z.object({ item: Item })),
  message(['item/completed'], z.object({ item: Item })),
  message(['item/agentMessage/delta'], z.object({ itemId: text, delta: text })),
  message(['item/reasoning/textDelta', 'item/reasoning/summaryTextDelta'], z.object({ delta: text })),
  message(['item/reasoning/summaryPartAdded'], z.object({ summaryIndex: count })),
  message(['thread/tokenUsage/updated'], z.object({ tokenUsage: z.object({ total: Tokens, last: Tokens }) })),
  message(['thread/closed'], z.object({})),
  message(['hook/completed'], z.object({ run: HookRun })),
  message(['account/rateLimits/updated'], z.object({ rateLimits: RateLimits })),
  message(['error'], z.object({ error: TurnError, willRetry: z.boolean() })),
  message(['warning'], z.object({ message: text })),
]);

const ServerRequest = z.discriminatedUnion('method', [
  message(['item/fileChange/requestApproval'], z.object({ itemId: text })),
  message(
    ['mcpServer/elicitation/request'],
    z.object({
      serverName: text,
      _meta: z.object({ codex_approval_kind: text, tool_name: text.optional() }).nullable().catch(null),
    }),
  ),
  message(['item/tool/call'], z.object({ callId: text, tool: text, arguments: z.unknown() })),
]);

/** A kind that zsw does not know, or whose form has changed. */
const UNKNOWN = { method: 'unknown', params: null } as const;

export const readNotification = (sent: unknown): Notification => Notification.safeParse(sent).data ?? UNKNOWN;
export const readRequest = (sent: unknown): ServerRequest => ServerRequest.safeParse(sent).data ?? UNKNOWN;

export type FileChange = z.infer<typeof FileChange>;
export type Item = z.infer<typeof Item>;
export type TurnError = z.infer<typeof TurnError>;
export type Tokens = z.infer<typeof Tokens>;
export type RateLimits = z.infer<typeof RateLimits>;
export type HookRun = z.infer<typeof HookRun>;
export type Notification = z.infer<typeof Notification> | typeof UNKNOWN;
export type ServerRequest = z.infer<typeof ServerRequest> | typeof UNKNOWN;
