import { z } from 'zod';
import {
  Access,
  ById,
  command,
  InDirectory,
  MAX_TEXT_LENGTH,
  Milliseconds,
  query,
  RunId,
  RunnerKind,
  Text,
} from './common.ts';
import type { PackageProgress } from './packages.ts';
import type { WorkflowRun } from './runs.ts';

export interface PhaseProgress {
  title: string;
  /** Includes agents that are still queued. */
  total: number;
  running: number;
  /** Includes reused and skipped agents. */
  done: number;
  failed: number;
}

/** Checked before each agent starts. Reaching any but `maxConcurrent` pauses the run until it is raised. */
export const WorkflowLimits = z.object({
  maxConcurrent: z.int().min(1).max(1024),
  maxAgents: z.int().positive(),
  /** Null for no limit. */
  maxTokens: z.int().positive().nullable(),
  /** US dollars. Null for no limit. */
  maxCost: z.number().positive().nullable(),
  /** Only this many agents of each phase start. Once they have ended, the run waits until null releases the rest. */
  tryFirst: z.int().positive().nullish(),
});
export type WorkflowLimits = z.output<typeof WorkflowLimits>;

/** What a workflow's record has beyond an agent's. */
export interface WorkflowProgress {
  workflow: string;
  phases: PhaseProgress[];
  /** `reused` counts results that came from before a resume, or from the run that `from` names. */
  agents: { total: number; done: number; failed: number; reused: number };
  limits: WorkflowLimits;
  /** The limit to raise, while the run waits for `budget`. */
  limitReached: Exclude<keyof WorkflowLimits, 'maxConcurrent'> | null;
  /** Set once the run has outgrown the size guideline. */
  sizeWarning: string | null;
  /** While a rate limit holds some of its agents: when they go on. */
  resumesAt?: number | null;
  from: string | null;
  dryRun: boolean;
  package?: PackageProgress;
}

/** What only a workflow's agents can have. */
export interface WorkflowAgentMarks {
  /** The agent of an earlier run whose result this stands for. It made no model call of its own. */
  reusedFrom?: string;
  /** The user chose to go on without it, so it does not count as failed. */
  skipped?: boolean;
  /** Its patch is what the run proposes for its package's knowledge, and is reviewed apart from the run's. */
  holdsLessons?: boolean;
}

export const WorkflowStart = InDirectory.extend({
  /** A workflow's name, `script:<name>` for a zsw 1.0 module, or the path of either kind of file. */
  workflow: Text,
  task: z.string().max(MAX_TEXT_LENGTH).optional(),
  /** Any JSON value. The values of a workflow's inputs go here by name; strings are converted to their types. */
  args: z.unknown().optional(),
  engine: Text.optional(),
  model: Text.optional(),
  access: Access.optional(),
  runner: RunnerKind.optional(),
  /** The whole run works in one worktree and leaves one patch. */
  worktree: z.boolean().default(false),
  /** A commit to start from, in the place of the checkout's files. It implies a worktree. */
  base: Text.optional(),
  limits: WorkflowLimits.partial().default({}),
  /** For the whole run, not counting time spent paused. */
  timeoutMs: Milliseconds.optional(),
  /** For each agent, not counting time in the queue. */
  agentTimeoutMs: Milliseconds.optional(),
  /** Reuses this run's results wherever prompt, options and files are unchanged. */
  from: RunId.optional(),
  /** Calls no model and runs no command: answers are made up from each schema. */
  dryRun: z.boolean().default(false),
});
export type WorkflowStart = z.output<typeof WorkflowStart>;

export const WorkflowResume = ById.extend({ limits: WorkflowLimits.partial().default({}) });

/** The script as it was when the run started, and how it was started. */
export interface FrozenScript {
  file: string;
  text: string;
  request: WorkflowStart;
}

export interface Artifact {
  /** Within the run's folder of artifacts, with forward slashes. */
  name: string;
  file: string;
  bytes: number;
}

export interface ArtifactContent {
  /** Null for a file that is binary or over 1 MB. */
  text: string | null;
  /** A data URL, for an image of up to 8 MB. */
  image: string | null;
}

export const workflowCalls = {
  'workflows.start': command(WorkflowStart).returns<WorkflowRun>(),
  /** Lets a paused run go on, or runs again what failed or never finished. A wholly finished run comes back as it is. */
  'workflows.resume': command(WorkflowResume).returns<WorkflowRun>(),
  /** Starts no more agents or commands. Those that are working finish. */
  'workflows.pause': command(ById).returns<WorkflowRun>(),
  /** Takes the id of a failed or skipped agent. The script goes on from its new answer, even if the run had ended. */
  'workflows.retry': command(ById).returns<WorkflowRun>(),
  /** Takes the id of a live or failed agent. The script gets null for it, and it does not count as failed. */
  'workflows.skip': command(ById).returns<WorkflowRun>(),
  'workflows.script': query(ById).returns<FrozenScript>(),
  'workflows.artifacts': query(ById).returns<Artifact[]>(),
  'workflows.artifact': query(ById.extend({ name: Text })).returns<ArtifactContent>(),
};
