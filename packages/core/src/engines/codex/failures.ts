import type { Failure } from '../../contract/index.ts';
import { classifyModelError } from '../shared/models/errors.ts';
import { cutOff, type ModelErrorCode, modelFailure } from '../shared/models/failures.ts';
import type { Catalog } from './catalog.ts';
import type { TurnError } from './messages.ts';

export const howToLogIn = ({ keyVariable }: Catalog): string =>
  keyVariable ? `Set ${keyVariable} to a valid key.` : 'Run `codex login`.';

/** While Codex retries, its message only counts the tries. */
export const reasonOf = ({ message, additionalDetails }: TurnError): string => additionalDetails || message;

export function classify(error: TurnError): ModelErrorCode {
  const info = error.codexErrorInfo ?? '';
  if (info === 'unauthorized' || error.message.startsWith('Missing environment variable')) return 'auth_failed';
  if (info === 'modelNotFound') return 'model_not_found';
  if (typeof info !== 'string')
    return classifyModelError(`${Object.values(info)[0]?.httpStatusCode} ${reasonOf(error)}`);
  return info.endsWith('LimitExceeded') ? 'rate_limited' : classifyModelError(reasonOf(error));
}

export function failureOf(error: TurnError, model: string, catalog: Catalog): Failure {
  if (error.message.endsWith('reason: max_output_tokens')) return cutOff(model);
  return modelFailure(model, reasonOf(error), howToLogIn(catalog), classify(error));
}
