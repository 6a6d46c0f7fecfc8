import { z } from 'zod';
import { AbsolutePath, ById, command, query, RunId, Text } from './common.ts';

export interface PatchSummary {
  /** outputs/<id>.patch */
  file: string;
  files: number;
  added: number;
  removed: number;
  /** How much of it a review has marked for landing. That lapses when the patch changes. */
  accepted?: 'whole' | 'part';
  /**
   * `pending` while any of it is neither applied nor discarded. A `branched` one is not in the files, but a branch has
   * all of it. An `imported` one is only a file.
   */
  state: 'pending' | 'applied' | 'branched' | 'discarded' | 'imported';
  /** The checkout has some of it, or an earlier version. */
  partlyApplied?: true;
  /** Where a `branched` patch is. */
  branch?: string;
}

/** Names one state of a run's files. It is the id of a git tree. */
const Version = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'is not a version from patches.files');
/** From the top of the repository, with forward slashes. */
const RepositoryPath = z.string().regex(/^[^\0]+$/, 'is not a path');
const ByEntry = z.object({ entry: z.int().positive() });
const RunIds = z.array(RunId).min(1).max(1000);

export interface ChangedFile {
  path: string;
  /** Set for a rename. */
  oldPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Git's modes: 100644, 100755, 120000 for a symlink, 160000 for a submodule, 000000 for absent. */
  oldMode: string;
  newMode: string;
  added: number;
  removed: number;
  binary: boolean;
  /** Why it should start folded. */
  folded: 'lockfile' | 'large' | null;
  /** All of its change has been applied. */
  applied: boolean;
  /** The change would remove the user's uncommitted work, so it is applied only if `paths` or `hunks` names the file. */
  leftOut?: true;
}

export interface Changes {
  from: string;
  /** Keep it, and pass it as `since` to see only what changed after this look. */
  to: string;
  files: ChangedFile[];
}

export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  /** Each starts with a space, `+`, `-`, or `\` for the note on a missing final newline. */
  lines: string[];
  applied?: true;
}

export interface ConflictHunk {
  /** Where it starts in the user's file, once the rest of the patch is merged. */
  line: number;
  yours: string[];
  agents: string[];
}

export interface FileConflict {
  path: string;
  /** Empty if the file is binary or very large, or if one side deleted or moved it. */
  hunks: ConflictHunk[];
  /** A redo left it unsettled, so applying the file by name takes the agent's side. */
  canBeChosen?: true;
}

/** One apply or landing. */
export interface LedgerEntry {
  entry: number;
  at: number;
  /** The checkout that it wrote to. */
  root: string;
  /** Some of these runs may have been deleted since. */
  ids: string[];
  undone: boolean;
}

export type FileDiff =
  /** `newText` is the whole file, to show more lines around a hunk; null if it is deleted or large. */
  | { kind: 'text'; hunks: Hunk[]; newText: string | null }
  /** Data URLs. */
  | { kind: 'image'; before: string | null; after: string | null }
  /** Not shown, but applied in full. Sizes are bytes. */
  | { kind: 'binary' | 'too-large'; oldSize: number; newSize: number };

export interface Rejection {
  id: string;
  /** `in-the-way`: a file that git ignores, or a folder, is where the patch would write. */
  reason: 'conflict' | 'check-failed' | 'in-the-way';
  files: string[];
  /** The end of a failed check's output. */
  output?: string;
  /** The check fails with no patch at all, so it says nothing of this one. `output` is of that try. */
  brokenAlready?: boolean;
}

export interface ApplyResult {
  /** Includes a patch that had been applied already. */
  applied: string[];
  rejected: Rejection[];
  /** Files whose change would have removed the user's uncommitted work. Absent if there are none. */
  leftOut?: { id: string; files: string[] }[];
  /** For `patches.undoEntry`. Absent if nothing new was applied to the checkout. */
  entry?: number;
}

export interface CheckResult {
  command: string;
  passed: boolean;
  /** The end of it, as plain text. */
  output: string;
}

export interface ApplyPreview {
  /** Null if it applies cleanly. */
  rejection: Rejection | null;
  /** Uncommitted files in the checkout. */
  uncommitted: number;
  /** Set only if zsw ran the project's check on exactly the files that applying would give. */
  check: CheckResult | null;
  /** The last other command that was run on those files. */
  otherCheck: CheckResult | null;
  /** The project's `check` command. */
  projectCheck: string | null;
  canUndo: boolean;
  /** As in {@link ApplyResult}. */
  leftOut: string[];
}

export interface Collisions {
  /** Patches that cannot be applied to the checkout as it is. */
  withCheckout: Rejection[];
  /** Patches that each apply, but not together. */
  pairs: { ids: [string, string]; files: string[] }[];
}

export interface LandingProgress {
  stage: 'merging' | 'checking' | 'writing';
  /** The patches in the tree that is being checked. */
  checking: string[];
  checksRun: number;
  rejected: Rejection[];
  /** The end of the current check's output. */
  output: string;
}

export const ApplyRequest = z.object({
  /** In the order to land them, all from one checkout. A workflow with no patch stands for its agents' patches. */
  ids: RunIds,
  /** Only these files or folders, where `.` is everything. With `hunks`, both are taken. */
  paths: z.array(RepositoryPath).min(1).optional(),
  /** Only these hunks, by their index in the file's diff from the base. Needs `version`. */
  hunks: z
    .array(z.object({ path: RepositoryPath, indexes: z.array(z.int().nonnegative()).min(1) }))
    .min(1)
    .optional(),
  /** The `to` that the user reviewed, for a single id. That state is applied even if the agent has gone on. */
  version: Version.optional(),
  /** Must pass on the combined files. Patches that make it fail are found and left out. */
  check: Text.optional(),
  /** Commits to a new branch from HEAD, and leaves the checkout alone. */
  branch: Text.max(250).optional(),
  /** Does everything but write. With `check`, this is how to run checks ahead of time. */
  dryRun: z.boolean().default(false),
  /** Of a patch that is accepted in part, takes only that part. */
  asAccepted: z.boolean().optional(),
  /** Chosen by the client, for `patches.stop`. */
  landingId: z.string().max(100).optional(),
});
export type ApplyRequest = z.output<typeof ApplyRequest>;

export const patchCalls = {
  /** While the run works, this looks at its worktree. Ask again when its transcript shows a finished tool call. */
  'patches.files': query(ById.extend({ since: Version.optional() })).returns<Changes>(),
  'patches.diff': query(ById.extend({ from: Version, to: Version, path: RepositoryPath })).returns<FileDiff>(),
  /** A part of the patch's bytes. `next` is the offset of the part after it. */
  'patches.read': query(ById.extend({ offset: z.int().nonnegative().default(0) })).returns<{
    base64: string;
    next: number | null;
  }>(),
  'patches.preview': query(ById).returns<ApplyPreview>(),
  /** What keeps the patch from being applied, with both sides. */
  'patches.conflicts': query(ById).returns<FileConflict[]>(),
  'patches.collisions': query(z.object({ ids: RunIds })).returns<Collisions>(),
  'patches.apply': command(ApplyRequest).returns<ApplyResult>(),
  /** Makes that apply reject with `interrupted` and write nothing, unless it is already writing. */
  'patches.stop': command(z.object({ landingId: z.string() })).returns<void>(),
  /** Takes out all that was applied of this patch, and keeps later edits. Refuses with `patch_conflict`. */
  'patches.undo': command(ById).returns<{ files: string[] }>(),
  /** Takes out what one apply or landing wrote, all of it or none. */
  'patches.undoEntry': command(ByEntry).returns<{ files: string[] }>(),
  /** Newest first. `id` may be a workflow's. */
  'patches.ledger': query(
    z.object({
      entry: ByEntry.shape.entry.optional(),
      project: z.string().optional(),
      id: RunId.optional(),
      limit: z.int().min(1).max(1000).default(50),
    }),
  ).returns<LedgerEntry[]>(),
  /** Copies the files that an entry replaced into an empty folder. */
  'patches.copyReplaced': command(ByEntry.extend({ directory: AbsolutePath })).returns<{ files: string[] }>(),
  'patches.discard': command(ById).returns<PatchSummary>(),
  /** Reverses a discard. */
  'patches.restore': command(ById).returns<PatchSummary>(),
  /** Moves the agent's work onto the checkout as it is now, and asks the agent to settle the conflicts. */
  'patches.redo': command(ById).returns<{ conflicts: string[] }>(),
};
