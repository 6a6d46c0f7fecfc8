import { z } from 'zod';

// A field of another form counts as missing, so that it cannot cost the turn its end.
const text = z.string().catch('');
const amount = z.number().nonnegative().catch(0);
const part = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial().optional().catch(undefined);

const Fields = z
  .object({
    type: text,
    kind: text,
    source: text,
    delta: text,
    toolCallId: text,
    toolName: text,
    input: z.unknown(),
    result: part({ success: z.unknown(), content: z.unknown() }),
    decision: text,
    reason: text,
    error: part({ message: text, attribution: part({ statusCode: amount }) }),
    message: text,
    statusCode: amount,
    delayMs: amount,
    stopReason: text,
    response: text,
    resultType: text,
    usage: part({ inputTokens: amount, outputTokens: amount, cacheReadTokens: amount, cacheWriteTokens: amount }),
  })
  .partial();
export type Payload = z.infer<typeof Fields>;

/** The same in one-shot output and from the app-server. */
export const SessionEvent = z.object({ type: text, sessionId: text, payload: Fields.catch({}) });
