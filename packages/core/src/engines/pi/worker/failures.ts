import type { ModelRuntime } from '@earendil-works/pi-coding-agent';
import { type Failure, toFailure } from '../../../contract/errors.ts';
import { classifyModelError, readableError, redact, secretsIn } from '../../model-errors.ts';
import { type Model, nameOf, type Reply } from './sdk.ts';

export const howToLogIn = (provider: string): string =>
  `Run \`zsw login ${provider}\`, set the provider's API key variable, or add a key in the app.`;

export async function withoutKeys(text: string, model: Model, modelRuntime: ModelRuntime): Promise<string> {
  const auth = (await modelRuntime.getAuth(model).catch(() => undefined))?.auth;
  const headers = Object.values(auth?.headers ?? {}).map((value) => value?.replace(/^Bearer /, '') ?? '');
  return redact(text, [auth?.apiKey ?? '', ...headers, ...secretsIn(process.env)]);
}

function modelFailure(model: Model, error: string): Failure {
  // pi reports a failure to save the conversation as if it were the model's.
  if (error.startsWith('ENOSPC')) return toFailure({ code: 'ENOSPC' });
  const code = classifyModelError(error);
  const said = readableError(error)
    .trimEnd()
    .replace(/(?<![.!?])$/, '.');
  switch (code) {
    case 'auth_failed':
      return {
        code,
        message: `${model.provider} refused the key or login with ${said}`,
        remedy: howToLogIn(model.provider),
      };
    case 'rate_limited':
      return {
        code,
        message: `${nameOf(model)} is over a rate or usage limit: ${said}`,
        remedy: 'Wait for the limit to reset, run fewer agents at once, or choose another model.',
      };
    case 'model_failed':
      return {
        code,
        message: `${nameOf(model)} failed: ${said}`,
        remedy: 'Check that the provider is reachable and try again, or choose another model.',
      };
  }
}

/** Why a turn that ended on this reply did not succeed, or null. */
export function replyFailure(model: Model, reply: Reply | undefined): Failure | null {
  if (reply?.stopReason === 'stop' || reply?.stopReason === 'toolUse') return null;
  if (reply?.stopReason !== 'length') return modelFailure(model, reply?.errorMessage ?? 'It gave no answer.');
  return {
    code: 'model_failed',
    message: `The answer was cut off at the output limit of ${nameOf(model)}.`,
    remedy: 'Tell the agent to continue, ask for a shorter answer, or choose a model with a higher limit.',
  };
}

export const outOfTurns = (maxTurns: number): Failure => ({
  code: 'max_turns',
  message: `The agent had not finished when it reached its limit of ${maxTurns} model calls.`,
  remedy: 'Tell it to continue, or raise maxTurns in its agent file.',
});
