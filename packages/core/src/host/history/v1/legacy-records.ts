import { z } from 'zod';
import { STATUSES, type Status } from '../../../contract/index.ts';
import { ImportedId as Id } from '../exported-record.ts';

/** A run as z-subagent-workflow 1.0 kept it: the fields of all its lines, merged. */
export type LegacyRecord = Record<string, unknown> & {
  id: string;
  status: Status;
  startedAt: number;
  endedAt: number | null;
};

const Time = z.int().nonnegative();
const Line = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('created'), ts: Time, subagentId: Id }),
  z.looseObject({ type: z.literal('transition'), ts: Time, id: Id, from: z.enum(STATUSES), to: z.enum(STATUSES) }),
  z.looseObject({ type: z.literal('update'), id: Id, status: z.never().optional() }),
]);

const TERMINAL: Status[] = ['closed', 'cancelled', 'error', 'timeout'];

function isLegal(current: Status, from: Status, to: Status): boolean {
  // 1.0 marked runs `lost` in memory only, so a move from `lost` follows any unfinished status in the file.
  if (TERMINAL.includes(current) || (from !== current && from !== 'lost')) return false;
  return to !== from && to !== 'created' && !(from === 'created' && (to === 'idle' || to === 'closed'));
}

function parseLine(text: string): z.output<typeof Line> | undefined {
  try {
    return Line.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** False for a line that 1.0's own replay would skip. */
function applyLine(records: Map<string, LegacyRecord>, text: string): boolean {
  const line = parseLine(text);
  if (!line) return false;
  if (line.type === 'created') {
    const id = line.subagentId;
    if (records.has(id)) return false;
    records.set(id, { ...line, id, status: 'created', startedAt: line.ts, endedAt: null });
    return true;
  }
  const record = records.get(line.id);
  if (!record || (line.type === 'transition' && !isLegal(record.status, line.from, line.to))) return false;
  const { startedAt, endedAt, status } = record;
  const moved =
    line.type === 'transition'
      ? { status: line.to, endedAt: TERMINAL.includes(line.to) ? line.ts : null }
      : { status, endedAt };
  records.set(line.id, { ...record, ...line, startedAt, ...moved });
  return true;
}

/** Replays the lines of records.jsonl. */
export async function replayLegacyRecords(
  lines: AsyncIterable<string> | Iterable<string>,
): Promise<{ records: LegacyRecord[]; skippedLines: number }> {
  const records = new Map<string, LegacyRecord>();
  let skippedLines = 0;
  for await (const line of lines) {
    const text = line.trim();
    if (text && !applyLine(records, text)) skippedLines++;
  }
  return { records: [...records.values()], skippedLines };
}
