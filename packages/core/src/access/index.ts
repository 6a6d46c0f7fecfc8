export { Approvals } from './approvals.ts';
export { credentialStores } from './credentials.ts';
export { Guards } from './guards.ts';
export { redactorFor } from './keys.ts';
export type { PackageCode } from './package-trust.ts';
export { type CommandResult, runCommand } from './run-command.ts';
export { Trust } from './trust.ts';
