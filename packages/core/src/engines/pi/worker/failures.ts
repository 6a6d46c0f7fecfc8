import type { ModelRuntime } from '@earendil-works/pi-coding-agent';
import { type Failure, toFailure } from '../../../contract/errors.ts';
import { redact, secretsIn } from '../../../system/redactor.ts';
import { cutOff, modelFailure } from '../../shared/models/failures.ts';
import { type Model, nameOf, type Reply } from './sdk.ts';

export const howToLogIn = (provider: string): string =>
  `Run \`zsw login ${provider}\`, set the provider's API key variable, or add a key in the app.`;

export async function withoutKeys(text: string, model: Model, modelRuntime: ModelRuntime): Promise<string> {
  const auth = (await modelRuntime.getAuth(model).catch(() => undefined))?.auth;
  const headers = Object.values(auth?.headers ?? {}).map((value) => value?.replace(/^Bearer /, '') ?? '');
  return redact(text, [auth?.apiKey ?? '', ...headers, ...secretsIn(process.env)]);
}

export const STOPPED_BY_EXTENSION: Failure = {
  code: 'engine_failed',
  message: 'A pi extension stopped the agent before it had finished.',
  remedy: 'Tell the agent to continue, or check the extensions in your pi configuration.',
};

/** Why a turn that ended on this reply did not succeed, or null. */
export function replyFailure(model: Model, reply: Reply | undefined): Failure | null {
  if (reply?.stopReason === 'stop' || reply?.stopReason === 'toolUse') return null;
  if (reply?.stopReason === 'length') return cutOff(nameOf(model));
  const error = reply?.errorMessage ?? 'It gave no answer.';
  // pi reports a failure to save the conversation as if it were the model's.
  if (error.startsWith('ENOSPC')) return toFailure({ code: 'ENOSPC' });
  return modelFailure(nameOf(model), error, howToLogIn(model.provider));
}
