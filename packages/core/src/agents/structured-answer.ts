import type { JsonSchema } from '../contract/index.ts';
import type { TurnOutcome } from '../engines/engine.ts';
import { answerCheck } from './answer-schema.ts';
import type { Conversation } from './conversation.ts';
import { jsonObjectIn } from './json-in-text.ts';

const MAX_TRIES = 3;

/**
 * Holds a turn's answer to its schema, asking for repairs in the same conversation so that no work is done twice.
 * `text` is the raw answer whether or not it passed; `structured` is there only if it did.
 */
export async function structuredAnswer(
  conversation: Conversation,
  schema: JsonSchema,
  first: TurnOutcome,
  signal: AbortSignal,
): Promise<TurnOutcome> {
  const check = await answerCheck(schema);
  const rawAnswers: string[] = [];
  for (let outcome = first; ; ) {
    const answer = outcome.structured ?? jsonObjectIn(outcome.text);
    const raw = outcome.structured === undefined ? outcome.text : JSON.stringify(answer, null, 2);
    rawAnswers.push(raw);
    const text = [...new Set(rawAnswers)].filter(Boolean).join('\n\n');
    if (outcome.failure || signal.aborted) return { text, failure: outcome.failure, retryAt: outcome.retryAt };

    const problem = answer === undefined ? 'it was not given as a JSON object' : check(answer);
    if (!problem) return { text: raw, structured: answer, failure: null };
    if (rawAnswers.length === MAX_TRIES || !conversation.canGoOn) {
      const message = `The answer did not match the schema on try ${rawAnswers.length}, the last: ${problem}.`;
      const remedy =
        'The raw answers are in the output. Message the agent, loosen the schema, or use a stronger model.';
      return { text, failure: { code: 'schema_mismatch', message, remedy } };
    }
    outcome = await conversation.say(
      `Your answer does not match the schema: ${problem}. Give the whole object again, corrected.`,
    );
  }
}
