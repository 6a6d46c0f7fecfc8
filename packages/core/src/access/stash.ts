import type { Refusal } from '../system/guard.ts';

const CHANGES_THE_STASH = /\bgit(?:\s+-[cC]\s+\S+|\s+--\S+){0,9}\s+stash\b(?!\s+(?:list|show|create)\b)/;

/** Git keeps one stash for all worktrees, so an agent's `pop` would take the user's entry, or another agent's. */
export function refuseStash(command: string): Refusal | null {
  if (!CHANGES_THE_STASH.test(command)) return null;
  return {
    refused:
      'This worktree shares its git stash with the user and with other agents, so do not use it. ' +
      'To set changes aside, commit them, and use `git switch --detach COMMIT` to move between states.',
  };
}
