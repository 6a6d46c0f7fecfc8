import { createRequire } from 'node:module';
import * as fc from 'fast-check';

// The core's copy: the root declares none.
const { z } = createRequire(new URL('../../packages/core/', import.meta.url))('zod');

/** The value with one part, at any depth, replaced or left out. */
export function damaged(value) {
  const anything = fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined });
  if (typeof value !== 'object' || Object.keys(value).length === 0) return anything;
  const within = Object.entries(value).map(([key, part]) =>
    damaged(part).map((changed) => Object.assign(structuredClone(value), { [key]: changed })),
  );
  return fc.oneof(anything, ...within, ...within);
}

/** Any of `messages` in any order: whole, with a part damaged, or as a line that is cut off or is no message. */
export function damagedLines(messages) {
  const whole = fc
    .oneof(fc.constantFrom(...messages), ...messages.map(damaged))
    .map((message) => JSON.stringify(message) ?? '');
  const cutOff = fc.tuple(whole, fc.nat(80)).map(([line, length]) => line.slice(0, length));
  return fc.array(fc.oneof(whole, whole, cutOff, fc.string()));
}

const [text, count] = [z.string(), z.number().nonnegative()];
const event = (type, fields) => z.object({ type: z.enum([type].flat()), ...fields });

/** What the rest of zsw relies on in an engine's events. */
export const SoundEvents = z.array(
  z.discriminatedUnion('type', [
    event('session', { session: text }),
    event(['text', 'thinking'], { delta: text }),
    event('usage', {
      usage: z.object({ inputTokens: count, outputTokens: count, totalTokens: count, cost: count.nullable() }),
    }),
    event('tool-start', { callId: text, name: text, subject: text }),
    event('tool-output', { callId: text, delta: text }),
    event('tool-end', { callId: text, output: text, failed: z.boolean() }),
    event('steered', {}),
    event('retry', { reason: text, delayMs: count, rateLimited: z.boolean() }),
    event(['notice', 'terminal'], { text }),
    event('raw', { line: text }),
  ]),
);
