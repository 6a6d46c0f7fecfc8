export { Approvals } from './approvals.ts';
export { Guards } from './guards.ts';
export { type CommandResult, runCommand } from './run-command.ts';
export type { GuardedRun, RunGuard } from './run-guard.ts';
export { Trust } from './trust.ts';
