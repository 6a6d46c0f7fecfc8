import { copyFileSync, createReadStream } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import split from 'split2';
import { type CallOutput, isLive, type PatchSummary, type Run } from '../../../contract/index.ts';
import type { Store } from '../../../store/index.ts';
import { newRunFields } from '../../../store/new-run.ts';
import { readTextIfPresent } from '../../../system/files.ts';
import { type LegacyRecord, replayLegacyRecords } from './legacy-records.ts';

const BATCH = 100;

const text = (value: unknown): string | null => (typeof value === 'string' && value ? value : null);
const count = (value: unknown): number => (typeof value === 'number' ? value : 0);

/** 1.0 kept no task for a subagent, so its slug stands in. */
const taskOf = (record: LegacyRecord): string => text(record.task) ?? text(record.slug) ?? '';

function toRun(record: LegacyRecord): Run {
  const cwd = text(record.workdir) ?? text(record.cwd) ?? '';
  const error = text(record.error);
  const tokens = Object(record.tokens);
  const common = {
    ...newRunFields(taskOf(record)),
    id: record.id,
    parentId: null,
    slug: text(record.slug) ?? text(record.workflow) ?? record.id,
    // Whatever 1.0 was running, this host is not.
    status: isLive(record.status) || record.status === 'idle' ? 'lost' : record.status,
    cwd,
    project: text(Object(record.worktreeMeta).mainRepo) ?? cwd,
    engine: 'zcode',
    model: text(record.model),
    access: 'full',
    isolated: false,
    startedAt: record.startedAt,
    endedAt: record.endedAt,
    usage: {
      inputTokens: count(tokens.inputTokens),
      outputTokens: count(tokens.outputTokens),
      totalTokens: count(tokens.totalTokens),
      cost: null,
    },
    failure: error ? { code: 'model_failed', message: error, remedy: 'This run was imported. Start it again.' } : null,
    dismissed: true,
  } satisfies Partial<Run>;
  if (record.recordType === 'workflow') {
    return {
      ...common,
      kind: 'workflow',
      workflow: common.slug,
      phases: [],
      agents: { total: 0, done: 0, failed: 0, reused: 0 },
      limits: { maxConcurrent: 3, maxAgents: 1000, maxTokens: null, maxCost: null },
      limitReached: null,
      sizeWarning: null,
      from: null,
      dryRun: false,
    };
  }
  return {
    ...common,
    kind: 'agent',
    agent: text(record.agent),
    runnerKind: record.runnerKind === 'appserver' ? 'appserver' : 'spawn',
    engineFallback: null,
    thinking: null,
    conversation: record.conversation === true,
    rounds: count(record.rounds),
    timeoutMs: count(record.timeoutMs) || null,
    phase: null,
    forkedFrom: null,
    attemptGroup: null,
    resumesAt: null,
    quietSince: null,
  };
}

function summarize(patch: string, file: string): PatchSummary {
  const files = patch.split(/^diff --git /m).slice(1);
  const hunks = files.map((section) => section.replace(/^.*?(\n@@|$)/s, '')).join('');
  const lines = (start: string): number => hunks.split(`\n${start}`).length - 1;
  return { file, files: files.length, added: lines('+'), removed: lines('-'), state: 'imported' };
}

function importRecord(
  { runs, search, paths }: Store,
  record: LegacyRecord,
  outputs: string,
): 'imported' | 'updated' | 'unchanged' {
  const { id } = record;
  const existing = runs.find(id);
  const earlier = runs.field(id, 'imported');
  // A run of our own that happens to have the id is never overwritten.
  // Nor is one whose patch has been bound to a checkout since.
  if (existing && (!earlier || existing.isolated || JSON.stringify(earlier) === JSON.stringify(record)))
    return 'unchanged';
  if (existing) runs.remove(existing);
  const run = toRun(record);
  runs.create(run, taskOf(record));
  runs.setField(id, 'imported', record);
  runs.setField(id, 'structured', record.structured);
  search.index(id, 'task', `${taskOf(record)}\n${run.slug}\n${run.failure?.message ?? ''}`);
  for (const [slot, source, target] of [
    ['output', join(outputs, `${id}.md`), paths.outputFile(id)],
    ['patch', join(outputs, `${id}.patch`), paths.patchFile(id)],
  ] as const) {
    const content = readTextIfPresent(source);
    if (content === null) continue;
    copyFileSync(source, target);
    search.index(id, slot, content);
    if (slot === 'patch') runs.update(id, { patch: summarize(content, target) });
  }
  return existing ? 'updated' : 'imported';
}

export const LEGACY_RECORDS = 'records.jsonl';

/** Reads a z-subagent-workflow 1.0 data folder into history, and never writes to it. */
export async function importLegacyRuns(store: Store, directory: string): Promise<CallOutput<'runs.import'>> {
  const file = join(directory, LEGACY_RECORDS);
  const { records, skippedLines } = await replayLegacyRecords(createReadStream(file).compose(split()));
  const totals = { imported: 0, updated: 0, unchanged: 0, skippedLines };
  for (let start = 0; start < records.length; start += BATCH) {
    store.database.transaction(() => {
      for (const record of records.slice(start, start + BATCH))
        totals[importRecord(store, record, join(directory, 'outputs'))]++;
    });
    await yieldToOthers();
  }
  return totals;
}
