/** Programs match on these codes, so a code never changes its meaning. */
export type ErrorCode =
  | 'invalid_input'
  | 'limit_exceeded'
  | 'internal'
  // The host
  | 'host_unavailable'
  | 'host_version_mismatch'
  | 'nested_call'
  | 'invalid_settings'
  | 'disk_full'
  | 'app_unavailable'
  // Runs
  | 'run_not_found'
  | 'wrong_status'
  | 'directory_not_found'
  | 'interrupted'
  | 'timed_out'
  // Agents and engines
  | 'agent_not_found'
  | 'skill_not_found'
  | 'plugin_failed'
  | 'engine_not_found'
  | 'engine_probe_failed'
  | 'engine_crashed'
  | 'engine_failed'
  | 'not_supported'
  | 'no_model'
  | 'model_not_found'
  | 'auth_failed'
  | 'rate_limited'
  | 'model_failed'
  | 'max_turns'
  | 'tool_not_supported'
  | 'invalid_schema'
  | 'schema_mismatch'
  // Access
  | 'access_denied'
  | 'not_trusted'
  // Workflows
  | 'workflow_not_found'
  | 'invalid_script'
  | 'script_failed'
  | 'missing_dependency'
  | 'hook_failed'
  | 'check_failed'
  | 'declined'
  | 'agents_failed'
  | 'branches_failed'
  // Patches
  | 'not_a_repository'
  | 'git_failed'
  | 'unsupported_checkout'
  | 'setup_failed'
  | 'patch_conflict'
  | 'write_failed'
  | 'no_patch'
  | 'capture_failed'
  // Previews
  | 'no_preview'
  | 'preview_failed';

export interface Failure {
  code: ErrorCode;
  /** The cause, as a sentence. */
  message: string;
  /** What the user can do about it, as a sentence. */
  remedy: string;
}

export class ZswError extends Error implements Failure {
  override readonly name = 'ZswError';
  readonly code: ErrorCode;
  readonly remedy: string;

  constructor(code: ErrorCode, message: string, remedy: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.remedy = remedy;
  }

  static from({ code, message, remedy }: Failure): ZswError {
    return new ZswError(code, message, remedy);
  }
}

/** Why a run is `lost`. */
export const INTERRUPTED: Failure = {
  code: 'interrupted',
  message: 'The host stopped while this run was live.',
  remedy: 'Resume it: its work so far is kept.',
};

const SQLITE_FULL = 13;

/** Any thrown value in the form that crosses a process boundary and is shown to the user. */
export function toFailure(error: unknown): Failure {
  if (error instanceof ZswError) return { code: error.code, message: error.message, remedy: error.remedy };
  const {
    code,
    errcode,
    message = String(error),
  } = Object(error) as { code?: string; errcode?: number; message?: string };
  if (code === 'ENOSPC' || code === 'EDQUOT' || errcode === SQLITE_FULL) {
    return { code: 'disk_full', message: 'The disk is full.', remedy: 'Free some space, then try again.' };
  }
  return {
    code: 'internal',
    message,
    remedy: 'This is a fault in zsw. Please report it, with state/host.log from the data folder.',
  };
}
