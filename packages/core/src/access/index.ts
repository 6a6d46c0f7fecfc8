export { Approvals } from './approvals.ts';
export { Guards } from './guards.ts';
export type { GuardedRun, RunGuard } from './run-guard.ts';
export { Trust } from './trust.ts';
