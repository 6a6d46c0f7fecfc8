import { z } from 'zod';
import type { ApprovalRequest } from './access.ts';
import {
  AbsolutePath,
  type Access,
  ById,
  command,
  type JsonSchema,
  Milliseconds,
  Nothing,
  query,
  RunId,
  type RunnerKind,
  Text,
  type Thinking,
} from './common.ts';
import type { ConsoleKind } from './console.ts';
import type { Failure } from './errors.ts';
import type { PatchSummary } from './patches.ts';
import { STATUSES, type Status } from './status.ts';
import type { WorkflowAgentMarks, WorkflowProgress } from './workflows.ts';

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** Input, output and cached tokens together. */
  totalTokens: number;
  /** US dollars, or null when the price of some call is unknown. */
  cost: number | null;
}

export type WaitingFor = 'slot' | 'answer' | 'rate-limit' | 'budget' | 'resume' | 'take-over';

/** What lists and cards show. It stays small: long texts are in {@link RunDetail}. Times are epoch milliseconds. */
interface RunBase {
  id: string;
  /** The workflow that started this agent. */
  parentId: string | null;
  slug: string;
  taskPreview: string;
  status: Status;
  waitingFor: WaitingFor | null;
  /** Approvals and questions that wait for the user. */
  requests: ApprovalRequest[];
  cwd: string;
  /** The repository that holds `cwd`, or `cwd` itself outside one. */
  project: string;
  engine: string;
  model: string | null;
  access: Access;
  /** Whether it works in a worktree of its own, and so leaves a patch. */
  isolated: boolean;
  patch: PatchSummary | null;
  /** Set while its worktree holds work that could not be saved as a patch. */
  captureFailure?: Failure;
  /** How many files that git ignores are kept with it, if any. */
  ignoredFiles?: number;
  startedAt: number;
  /** When it first left the queue. */
  launchedAt: number | null;
  endedAt: number | null;
  usage: Usage;
  failure: Failure | null;
  /** The user has seen its failure, so it no longer needs them. */
  dismissed: boolean;
  /** What its worktree lacks. The transcript has the same, as notices. */
  warnings?: string[];
  /** Set while the user has a console open on it. */
  console?: ConsoleKind;
}

export interface AgentRun extends RunBase, WorkflowAgentMarks {
  kind: 'agent';
  /** The agent file that it follows. */
  agent: string | null;
  runnerKind: RunnerKind;
  /** Why the engine that was wanted did not run, if the bundled one stood in. */
  engineFallback: string | null;
  thinking: Thinking | null;
  /** A conversation ends each turn as `idle`, not `closed`. */
  conversation: boolean;
  /** Turns that ended well. */
  rounds: number;
  timeoutMs: number | null;
  /** Its group within the parent workflow. */
  phase: string | null;
  forkedFrom: string | null;
  /** Shared by the attempts at one task. */
  attemptGroup: string | null;
  /** While it waits for a rate limit: when the provider takes agents again, if that is known. */
  resumesAt: number | null;
  /** Set while a working agent has shown no activity for a long time. */
  quietSince: number | null;
}

export interface WorkflowRun extends RunBase, WorkflowProgress {
  kind: 'workflow';
}

export type Run = AgentRun | WorkflowRun;

export type RunDetail = Run & {
  task: string;
  /** The text of `outputFile`: an agent's last answer or a workflow's report. Null before there is one. */
  output: string | null;
  /** An agent's validated answer, or what a workflow's script returned. */
  structured: unknown;
  outputFile: string;
  runDir: string;
  /** Its worktree, while it has one. */
  worktree: string | null;
  /** What it was told to start from, and the commit that this named. Null if it started from the checkout's files. */
  base: { ref: string; commit: string } | null;
  /** What the engine calls an agent's conversation. */
  sessionId: string | null;
  schema: JsonSchema | null;
  /** An agent's tool limits, its agent file's included. A null `allow` is unrestricted. */
  tools: { allow: string[] | null; deny: string[] } | null;
  /** What an agent has been sent but has not yet seen, oldest first. */
  waitingMessages: string[];
};

export interface Snippet {
  before: string;
  match: string;
  after: string;
}

export interface Deletion {
  deleted: string[];
  /** Set if an engine still has the conversation of a deleted run. */
  warnings?: string[];
}

export const RunFilter = z.object({
  kind: z.enum(['agent', 'workflow']).optional(),
  status: z.array(z.enum(STATUSES)).optional(),
  project: z.string().optional(),
  engine: z.string().optional(),
  since: z.number().optional(),
  until: z.number().optional(),
  limit: z.int().positive().max(100_000).default(100),
});
export type RunFilter = z.output<typeof RunFilter>;

const RunListing = RunFilter.extend({
  /** Lists this workflow's agents. Without it, only runs that have no parent are listed. */
  parentId: RunId.optional(),
  /** The last run of the previous page. */
  after: RunId.optional(),
});
export type RunListing = z.output<typeof RunListing>;

export const runCalls = {
  /** Newest first. */
  'runs.list': query(RunListing).returns<{ runs: Run[]; more: boolean }>(),
  'runs.search': query(RunFilter.extend({ text: Text.max(500) })).returns<{
    hits: { run: Run; snippet: Snippet }[];
    more: boolean;
  }>(),
  /** The attempts at one task, in no order. */
  'runs.attempts': query(z.object({ group: z.string() })).returns<Run[]>(),
  'runs.get': query(ById).returns<RunDetail>(),
  /** Answers once none of them is live, or at the time limit. The runs keep the order of `ids`. */
  'runs.wait': query(
    z.object({ ids: z.array(RunId).min(1), timeoutMs: Milliseconds.or(z.literal(0)).optional() }),
  ).returns<RunDetail[]>(),
  /** Answers once the run's processes are gone. `cancelled` is false if it had ended already. */
  'runs.cancel': command(ById).returns<{ run: Run; cancelled: boolean }>(),
  /** Pauses each live run without a parent, as far as its engine can be paused, and gives them all. */
  'runs.pauseAll': command(Nothing).returns<Run[]>(),
  /** Ends a conversation or cancels a live run, and frees its worktree. The patch stays. */
  'runs.close': command(ById).returns<{ run: Run; worktreeCleaned: boolean | null; worktreeError: string | null }>(),
  'runs.dismiss': command(ById.extend({ dismissed: z.boolean().default(true) })).returns<Run>(),
  /** Refuses a live run, and without `force` a run whose patch is unapplied. */
  'runs.delete': command(ById.extend({ force: z.boolean().default(false) })).returns<Deletion>(),
  /** Frees spare worktrees and, given an age, deletes older runs that have no unapplied patch. */
  'runs.clean': command(
    z.object({ olderThanDays: z.number().nonnegative().optional(), dryRun: z.boolean().default(false) }),
  ).returns<Deletion & { kept: { id: string; reason: string }[]; worktreesRemoved: number }>(),
  /** Writes the given runs, or all, to a new or empty folder. */
  'runs.export': command(
    z.object({ ids: z.array(RunId).optional(), directory: AbsolutePath, withSecrets: z.boolean().default(false) }),
  ).returns<{
    directory: string;
    exported: number;
    /** The files that a key was taken out of, if any. */
    redacted?: string[];
  }>(),
  /**
   * Binds a run to the checkout that holds `directory`.
   * With `onlyIfMoved`, that happens only if its own is gone and this one has the same history.
   */
  'runs.relocate': command(
    ById.extend({ directory: AbsolutePath, onlyIfMoved: z.boolean().default(false) }),
  ).returns<Run>(),
  /** Reads an export, or a zsw 1.0 data folder, into history. */
  'runs.import': command(z.object({ directory: AbsolutePath })).returns<{
    imported: number;
    updated: number;
    unchanged: number;
    skippedLines: number;
  }>(),
};
