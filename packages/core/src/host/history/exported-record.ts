import { join, relative } from 'node:path';
import { z } from 'zod';
import { isLive, type Run, STATUSES, WorkflowLimits } from '../../contract/index.ts';
import type { DataPaths } from '../../system/paths.ts';

/** An id becomes a file name, so nothing else may pass for one. */
export const ImportedId = z.string().regex(/^(sa|wf)-[0-9a-f]{8}$/);

const Count = z.number().nonnegative();
const Common = z.looseObject({
  id: ImportedId,
  task: z.string(),
  taskPreview: z.string(),
  slug: z.string(),
  status: z.enum(STATUSES),
  cwd: z.string(),
  project: z.string(),
  engine: z.string(),
  startedAt: z.int(),
  endedAt: z.int().nullable(),
  usage: z.object({ inputTokens: Count, outputTokens: Count, totalTokens: Count, cost: Count.nullable() }),
  failure: z.object({ code: z.string(), message: z.string(), remedy: z.string() }).nullable(),
  patch: z.looseObject({ files: Count, added: Count, removed: Count, state: z.string() }).nullable(),
});

/** The run.json of an export. What it does not name is only ever shown. */
export const ExportedRecord = z.discriminatedUnion('kind', [
  Common.extend({ kind: z.literal('agent'), attemptGroup: z.string().nullable() }),
  Common.extend({
    kind: z.literal('workflow'),
    phases: z.array(z.looseObject({})),
    agents: z.object({ total: Count, done: Count, failed: Count, reused: Count }),
    limits: z.custom<WorkflowLimits>((limits) => WorkflowLimits.partial().safeParse(limits).success),
    package: z
      .object({
        runFolder: z.string(),
        phases: z.array(z.looseObject({})),
        lessons: z.object({ file: z.string(), agentId: ImportedId.nullable() }).nullable(),
      })
      .optional(),
  }),
]);
export type ExportedRecord = z.output<typeof ExportedRecord>;

/** What the export's record has beside a run's own, or that held only on the other machine. */
const NOT_IMPORTED = new Set([
  ...['task', 'structured', 'worktree', 'base', 'schema', 'tools', 'waitingMessages'],
  ...['console', 'captureFailure', 'ignoredFiles', 'package'],
]);

/** Deleting a run removes the folder that its record names, so every path becomes one of this data folder. */
function packageOf(record: ExportedRecord, runFolder: string) {
  if (record.kind !== 'workflow' || !record.package) return undefined;
  const { lessons, phases } = record.package;
  const file = lessons && join(runFolder, join('/', relative(record.package.runFolder, lessons.file)));
  return { runFolder, phases, lessons: lessons && { ...lessons, file } };
}

/** The run as history only: nothing of it is live here, and its patch is a file. */
export function runOf(record: ExportedRecord, parentId: string | null, paths: DataPaths): Run {
  const { id, status, patch } = record;
  return {
    ...Object.fromEntries(Object.entries(record).filter(([name]) => !NOT_IMPORTED.has(name))),
    parentId,
    status: isLive(status) || status === 'idle' ? 'lost' : status,
    waitingFor: null,
    requests: [],
    isolated: false,
    dismissed: true,
    patch: patch && {
      ...patch,
      file: paths.patchFile(id),
      state: patch.state === 'pending' ? 'imported' : patch.state,
    },
    package: packageOf(record, paths.runDir(id)),
  } as unknown as Run;
}
