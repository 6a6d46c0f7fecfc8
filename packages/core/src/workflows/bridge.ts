import type { Access, Failure, PatchSummary, PhaseState, Usage, WorkflowLimits } from '../contract/index.ts';
import type { Package, Phase } from '../library/index.ts';

export interface PackageInput extends Pick<Package, 'hooks' | 'lessons'> {
  /** Empty where the script's body runs instead. */
  phases: Phase[];
  /** All that the script can import: each module's text, by its name. */
  modules: Record<string, string>;
  runFolder: string;
}

/** What a script is started with. */
export interface ScriptInput {
  file: string;
  /** A script's statements, or a module's whole text. */
  body: string;
  args: unknown;
  task: string;
  cwd: string;
  model: string | undefined;
  access: Access;
  inRepository: boolean;
  dryRun: boolean;
  /** As first given, so that a script which sizes its work by them asks for the same agents once they are raised. */
  limits: Partial<WorkflowLimits>;
  timeoutMs: number | undefined;
  agentTimeoutMs: number | undefined;
  package: PackageInput | undefined;
}

export interface ScriptEnding {
  result: unknown;
  failure: Failure | null;
  deadBranches?: DeadBranches;
}

/** Branches of `parallel` and `pipeline` that threw. The script had null for them, and went on. */
export interface DeadBranches {
  count: number;
  first: string;
}

export type LogLevel = 'info' | 'warning' | 'error';

/** All that a script can tell the host. */
export type ScriptEvent =
  /** `step` is unchecked. `label` and `phase` only say how to show it, so editing them costs no result. */
  | { type: 'call'; id: number; step: unknown; label?: string; phase?: string }
  | { type: 'log'; level: LogLevel; text: string }
  | { type: 'phase'; title: string }
  | { type: 'state'; phase: string; state: PhaseState }
  /** The hook steps that the host is to run by itself, from now on: see `StandingHooks`. */
  | { type: 'standing-hooks'; steps: unknown[] }
  /** It has done all that it can until the next delivery. */
  | { type: 'waiting' }
  | ({ type: 'end' } & ScriptEnding);

/** How a step turned out. A skipped agent has neither value nor failure. */
export interface Outcome {
  value?: unknown;
  failure?: Failure;
  agent?: { id: string; usage: Usage; durationMs: number; patch: Omit<PatchSummary, 'state'> | null };
}

/** All that the host can tell a script. */
export interface Delivery extends Outcome {
  id: number;
}

/** A script on a thread, or a module in a process. */
export interface RunningScript {
  /** The last is always `end`. */
  events: AsyncIterable<ScriptEvent>;
  /** How many deliveries it may be sent before their turn. It takes each only once it has reported `waiting`. */
  readsAhead: number;
  deliver(delivery: Delivery): void;
  /** Settles once it is gone. */
  stop(): Promise<void>;
}

const scriptFailure = (message: string, remedy: string): Failure => ({ code: 'script_failed', message, remedy });

export const CPU_LIMIT_MS = 5000;

export const scriptThrew = (message: string): Failure =>
  scriptFailure(message, 'Mend the script, and run it with --from to keep the work that has finished.');

export const scriptGaveUp = (message: string): Failure => scriptFailure(message, 'The report has the details.');

export const NEVER_SETTLES = scriptFailure(
  'The script waits for a promise that nothing can settle.',
  'Look for a promise whose resolve function is never called.',
);
export const ENDLESS_LOOP = scriptFailure(
  'The script seems to be in an endless loop: it keeps running without waiting for any work.',
  'Give the loop an end, or await an agent in it.',
);
export const OUT_OF_MEMORY = scriptFailure(
  'The script ran out of memory.',
  'Look for a list or a text that grows without end. Keep large data in files, and pass agents their paths.',
);

export const endedBy = (failure: Failure): ScriptEvent => ({ type: 'end', result: undefined, failure });
