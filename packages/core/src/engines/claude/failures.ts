import type { Failure } from '../../contract/index.ts';
import type { Turn } from '../engine.ts';
import { cutOff, type ModelErrorCode, modelFailure, outOfTurns, stoppedByHook } from '../shared/models/failures.ts';
import type { Result, Retry } from './messages.ts';

export const HOW_TO_LOG_IN = 'Run `claude auth login`, or set ANTHROPIC_API_KEY.';

/** Claude Code's names for a refusal of the account, and what mends each. */
const REFUSALS = new Map([
  ['authentication_failed', HOW_TO_LOG_IN],
  ['oauth_org_not_allowed', 'Set ANTHROPIC_API_KEY, or log in to an organisation that allows Claude Code.'],
  ['account_on_hold', 'Have Anthropic lift the hold on the account, or log in to another.'],
  ['verification_required', 'Complete the verification that Anthropic asks for, or log in to another account.'],
  ['cloud_credential_error', "Renew your cloud provider's credentials."],
]);

/** Those of its reasons not to start that a new login mends. */
const LOGIN_ENDED = ['org_signin_ended', 'gateway_signin_required', 'org_config_refused', 'org_pin_mismatch'];
/** A Stop hook speaks only once the answer is whole. */
const FINISHED = ['completed', 'stop_hook_prevented'];

/** Undefined for a kind of error that only its text explains. */
export function codeOf(kind: string): ModelErrorCode | undefined {
  if (REFUSALS.has(kind)) return 'auth_failed';
  if (kind === 'rate_limit' || kind === 'billing_error') return 'rate_limited';
  return kind === 'model_not_found' ? kind : undefined;
}

const callFailure = (model: string, said: string, kind: string): Failure =>
  modelFailure(model, said, REFUSALS.get(kind) ?? HOW_TO_LOG_IN, codeOf(kind));

function startFailure(reason: string, message: string): Failure {
  if (reason === 'resume_target_not_found') return { code: 'run_not_found', message, remedy: 'Start a new agent.' };
  if (LOGIN_ENDED.includes(reason)) return { code: 'auth_failed', message, remedy: HOW_TO_LOG_IN };
  return {
    code: 'engine_failed',
    message: `Claude Code would not start: ${message}`,
    remedy: 'Mend that, check that `claude` starts by itself, then resume the agent.',
  };
}

/** `kind` is Claude Code's name for what went wrong with the last model call, if anything did. */
export function failureOf(
  result: Result,
  kind: string,
  { model, maxTurns }: Pick<Turn, 'model' | 'maxTurns'>,
): Failure | null {
  const { terminal_reason: ending = '', startup_failure_reason: whyNotStarted } = result;
  const said = (result.result ?? result.errors.join(' ')).replace(/^.{0,40}API Error: /, '');
  if (whyNotStarted) return startFailure(whyNotStarted, said);
  if (ending === 'max_turns') return outOfTurns(maxTurns ?? 0);
  if (result.stop_reason === 'max_tokens' || kind === 'max_output_tokens') return cutOff(model);
  if (result.is_error) return callFailure(model, said || 'It gave no answer.', kind);
  if (FINISHED.includes(ending)) return null;
  if (!ending || ending === 'hook_stopped') return stoppedByHook('Claude Code', withoutPrompt(said));
  return {
    code: 'engine_failed',
    message: `Claude Code ended the turn before the agent had finished (${ending}).`,
    remedy: 'Tell the agent to continue.',
  };
}

/** The account of a blocked prompt ends with that prompt, which may have been blocked for holding a secret. */
export const withoutPrompt = (account: string): string => (account.split('\nOriginal prompt:', 1)[0] ?? '').trim();

/** Claude Code would try a refused account for minutes, and sit out a usage limit for hours. */
export function reasonNotToRetry(retry: Retry, model: string): Failure | null {
  const { attempt, error: kind, error_status: status, usage_limit: limit } = retry;
  const said = status ? `HTTP ${status}` : kind;
  if (limit) return callFailure(model, said, 'rate_limit');
  // Its first retry may be with a login that it has just renewed.
  return REFUSALS.has(kind) && attempt > 1 ? callFailure(model, said, kind) : null;
}
