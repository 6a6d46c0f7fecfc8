import type { z } from 'zod';
import { accessCalls } from './access.ts';
import { agentCalls } from './agents.ts';
import { authoringCalls } from './authoring.ts';
import type { CallDefinition } from './common.ts';
import { consoleCalls } from './console.ts';
import { decisionCalls } from './decisions.ts';
import { engineCalls } from './engines.ts';
import { feedCalls } from './feed.ts';
import { hostCalls } from './host.ts';
import { ignoredFileCalls } from './ignored-files.ts';
import { libraryCalls } from './library.ts';
import { packageCalls } from './packages.ts';
import { patchCalls } from './patches.ts';
import { previewCalls } from './previews.ts';
import { runCalls } from './runs.ts';
import { settingsCalls } from './settings.ts';
import { spendingCalls } from './spending.ts';
import { workflowCalls } from './workflows.ts';

export * from './access.ts';
export * from './agents.ts';
export * from './authoring.ts';
export * from './common.ts';
export * from './connection.ts';
export * from './console.ts';
export * from './decisions.ts';
export * from './engines.ts';
export * from './errors.ts';
export * from './feed.ts';
export * from './host.ts';
export * from './ignored-files.ts';
export * from './issues.ts';
export * from './library.ts';
export * from './manifest.ts';
export * from './next-step.ts';
export * from './packages.ts';
export * from './patches.ts';
export * from './previews.ts';
export * from './runs.ts';
export * from './settings.ts';
export * from './spending.ts';
export * from './status.ts';
export * from './version.ts';
export * from './workflows.ts';

/** Everything that a client can ask of the host. */
export const calls = {
  ...hostCalls,
  ...runCalls,
  ...agentCalls,
  ...workflowCalls,
  ...packageCalls,
  ...patchCalls,
  ...decisionCalls,
  ...ignoredFileCalls,
  ...previewCalls,
  ...accessCalls,
  ...engineCalls,
  ...libraryCalls,
  ...authoringCalls,
  ...settingsCalls,
  ...spendingCalls,
  ...feedCalls,
  ...consoleCalls,
};

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = z.input<(typeof calls)[Name]['input']>;
export type CheckedInput<Name extends CallName> = z.output<(typeof calls)[Name]['input']>;
export type CallOutput<Name extends CallName> =
  (typeof calls)[Name] extends CallDefinition<z.ZodType, infer Output> ? Output : never;

/** Rejects with a `ZswError`. */
export type Call = <Name extends CallName>(name: Name, input: CallInput<Name>) => Promise<CallOutput<Name>>;
