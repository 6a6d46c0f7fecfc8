// Kept apart from the schemas, so that the CLI can offer them without loading zod.

export const ACCESS_LEVELS = ['read-only', 'workspace', 'full'] as const;
export const RUNNER_KINDS = ['appserver', 'spawn'] as const;
export const THINKING_LEVELS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

export const MAX_ATTEMPTS = 32;
