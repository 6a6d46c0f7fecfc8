import { z } from 'zod';
import { ById, command, Nothing, query } from './common.ts';
import type { Failure } from './errors.ts';
import { ApplyRequest, type ApplyResult, type LandingProgress, type PatchSummary } from './patches.ts';
import type { Run } from './runs.ts';

/** What the user chose of a patch. It holds only while the patch still leads `from` one tree `to` the other. */
export interface Acceptance extends Pick<ApplyRequest, 'paths' | 'hunks'> {
  from: string;
  to: string;
}

/** An apply that belongs to the host, and so goes on when the client that asked for it has gone. */
export interface Landing {
  /** For `patches.stop`. */
  landingId: string;
  /** The project, or for a dry run its first patch. Each has one landing at a time, and remembers the last. */
  subject: string;
  ids: string[];
  check: { command: string; isProjects: boolean } | null;
  isDryRun: boolean;
  startedAt: number;
  /** Afterwards it has a `result` or a `failure`. */
  isRunning: boolean;
  progress?: LandingProgress | null;
  result?: ApplyResult;
  failure?: Failure;
}

const BySubject = z.object({ subject: z.string() });
const Acceptable = ApplyRequest.pick({ version: true, paths: true, hunks: true });
const LandingRequest = ApplyRequest.pick({ ids: true, check: true, dryRun: true });

export const decisionCalls = {
  /** Marks a patch, or a part of it, for a landing. Writes nothing. Refuses a version that is not the latest. */
  'patches.accept': command(ById.extend(Acceptable.shape)).returns<PatchSummary>(),
  'patches.unaccept': command(ById).returns<PatchSummary>(),
  'patches.acceptance': query(ById).returns<Acceptance | null>(),
  /** Applies one of the attempts at a task. Once it is in, the others are stopped and their patches discarded. */
  'patches.pick': command(ById).returns<ApplyResult>(),
  /** Takes the attempt back out, and restores the patches that picking it discarded. */
  'patches.unpick': command(ById).returns<{ files: string[] }>(),
  /** Answers at once. Of a patch that is accepted in part, only that part lands. */
  'landings.start': command(LandingRequest).returns<Pick<Landing, 'subject'>>(),
  'landings.list': query(Nothing).returns<Landing[]>(),
  /** Those of a landing's runs that have not been deleted. */
  'landings.runs': query(BySubject).returns<Run[]>(),
  /** Forgets an outcome. */
  'landings.dismiss': command(BySubject).returns<void>(),
};
