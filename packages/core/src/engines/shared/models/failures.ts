import type { Failure } from '../../../contract/errors.ts';
import type { EngineEvent } from '../../engine.ts';
import { asSentence, classifyModelError, readableError } from './errors.ts';
import { splitModel } from './names.ts';

export type ModelErrorCode = ReturnType<typeof classifyModelError> | 'model_not_found';

/** `model` is `provider/id`. Give `code` where the engine has classed the error itself. */
export function modelFailure(
  model: string,
  error: string,
  howToLogIn: string,
  code: ModelErrorCode = classifyModelError(error),
): Failure {
  const said = asSentence(readableError(error));
  switch (code) {
    case 'auth_failed':
      return {
        code,
        message: `${splitModel(model).provider} refused the key or login with ${said}`,
        remedy: howToLogIn,
      };
    case 'rate_limited':
      return {
        code,
        message: `${model} is over a rate or usage limit: ${said}`,
        remedy: 'Wait for the limit to reset, run fewer agents at once, or choose another model.',
      };
    case 'model_not_found':
      return {
        code,
        message: `${model} is unknown to its provider, or closed to this account: ${said}`,
        remedy: 'Check the name, or choose one that `zsw models` lists for this engine.',
      };
    case 'model_failed':
      return {
        code,
        message: `${model} failed: ${said}`,
        remedy: 'Check that the provider is reachable and try again, or choose another model.',
      };
  }
}

/** The engine will call the model again after this error. */
export const retryEvent = (error: string, delayMs: number): Extract<EngineEvent, { type: 'retry' }> => ({
  type: 'retry',
  reason: readableError(error),
  delayMs,
  rateLimited: classifyModelError(error) === 'rate_limited',
});

export const cutOff = (model: string): Failure => ({
  code: 'model_failed',
  message: `The answer was cut off at the output limit of ${model}.`,
  remedy: 'Tell the agent to continue, ask for a shorter answer, or choose a model with a higher limit.',
});

export const outOfTurns = (maxTurns: number): Failure => ({
  code: 'max_turns',
  message: `The agent had not finished when it reached its limit of ${maxTurns} model calls.`,
  remedy: 'Tell it to continue, or raise maxTurns in its agent file.',
});

/** An engine reports such a turn as a success, though its task was not done. `reason` may be empty. */
export const stoppedByHook = (engine: string, reason: string): Failure => ({
  code: 'engine_failed',
  message: `A hook in ${engine}'s settings stopped the turn${reason ? `: ${reason}` : '.'}`,
  remedy: 'Change the hook or start an agent on another task.',
});
