import { type Failure, toFailure } from '../../contract/index.ts';
import { redact } from '../../system/redactor.ts';
import { cutOff, modelFailure } from '../shared/models/failures.ts';

const AUTH_REQUIRED = -32000;

export function stopFailure(model: string, reason: string): Failure | null {
  if (reason === 'end_turn') return null;
  if (reason === 'max_tokens') return cutOff(model);
  return {
    code: reason === 'max_turn_requests' ? 'max_turns' : 'model_failed',
    message: `The agent ended its turn unfinished (${reason}).`,
    remedy: 'Tell it to continue, or word the task differently.',
  };
}

/** The protocol has a code for a missing login, and only words for whatever a provider said. */
export function requestFailure(model: string, error: unknown, howToLogIn: string, secrets: string[]): Failure {
  const { code, message, data } = error as { code?: unknown; message: string; data?: { details?: unknown } };
  if (typeof code !== 'number') return toFailure(error);
  const said = typeof data?.details === 'string' ? data.details : message.replace(/^Internal error: /, '');
  return modelFailure(model, redact(said, secrets), howToLogIn, code === AUTH_REQUIRED ? 'auth_failed' : undefined);
}
