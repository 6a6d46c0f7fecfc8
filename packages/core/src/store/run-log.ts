import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ActivityLine, TranscriptChange, TranscriptEntry, TranscriptItem } from '../contract/index.ts';
import { RollingFile, sizeOf } from './rolling-file.ts';

const MAX_TEXT_LENGTH = 1_000_000;
const MAX_TOOL_OUTPUT_LENGTH = 64_000;
const MAX_TRANSCRIPT_BYTES = 1024 ** 3;
const ACTIVITY_LINES = 6;
const ACTIVITY_LENGTH = 200;

export const transcriptFile = (runDir: string): string => join(runDir, 'transcript.jsonl');
export const terminalFile = (runDir: string): string => join(runDir, 'terminal.log');

/** A tool's output matters most at its end, a message at its start. */
function capped(item: TranscriptItem): string {
  const { text, type } = item;
  if (type === 'tool') return text.length > MAX_TOOL_OUTPUT_LENGTH ? `…${text.slice(-MAX_TOOL_OUTPUT_LENGTH)}` : text;
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}

function activityOf(item: TranscriptItem): ActivityLine {
  if (item.type === 'tool') return { tool: item.name, text: item.subject.slice(0, ACTIVITY_LENGTH) };
  const text = item.text.slice(-ACTIVITY_LENGTH).trimEnd().split('\n').at(-1) ?? '';
  return item.type === 'notice' ? { tool: null, text, isNotice: true } : { tool: null, text };
}

interface RunLogListener {
  transcript(change: TranscriptChange): void;
  terminal(text: string): void;
  closed(): void;
}

/** Writes one live run's transcript and terminal. An item is in memory while it streams, and on disk once finished. */
export class RunLog {
  readonly #runDir: string;
  readonly #listener: RunLogListener;
  readonly #open = new Map<number, TranscriptItem>();
  readonly #terminal: RollingFile;
  readonly #raw: RollingFile;
  #recent: TranscriptItem[] = [];
  #nextSeq: number;
  #transcriptBytes: number;

  constructor(runDir: string, listener: RunLogListener) {
    mkdirSync(runDir, { recursive: true });
    this.#runDir = runDir;
    this.#listener = listener;
    this.#transcriptBytes = sizeOf(transcriptFile(runDir));
    this.#terminal = new RollingFile(terminalFile(runDir));
    this.#raw = new RollingFile(join(runDir, 'engine.jsonl'));
    // Every item takes at least a byte, so this is above all earlier numbers without reading any.
    this.#nextSeq = this.#transcriptBytes;
    // Parts our first line from one that a crash cut off.
    if (this.#transcriptBytes > 0) this.#write('\n');
  }

  get openItems(): TranscriptItem[] {
    return [...this.#open.values()].map((item) => ({ ...item, text: capped(item) }));
  }

  get activity(): ActivityLine[] {
    return this.#recent.map(activityOf);
  }

  /** Adds an item that is already complete. */
  add(entry: TranscriptEntry): TranscriptItem {
    return this.finish(this.begin(entry));
  }

  begin(entry: TranscriptEntry): TranscriptItem {
    const item = { ...entry, seq: this.#nextSeq++, at: Date.now() };
    this.#open.set(item.seq, item);
    if (item.type !== 'user') this.#recent = [...this.#recent.slice(1 - ACTIVITY_LINES), item];
    this.#listener.transcript({ put: { ...item, text: capped(item) } });
    return item;
  }

  append(item: TranscriptItem, text: string): void {
    item.text += text;
    if (item.text.length <= 2 * MAX_TEXT_LENGTH) {
      this.#listener.transcript({ append: item.seq, text });
    } else {
      item.text = capped(item);
      this.#listener.transcript({ put: { ...item } });
    }
  }

  finish(item: TranscriptItem, changes?: { text?: string; state?: 'done' | 'failed' }): TranscriptItem {
    this.#open.delete(item.seq);
    Object.assign(item, changes);
    item.text = capped(item);
    if (changes) this.#listener.transcript({ put: item });
    this.#store(item);
    return item;
  }

  /** Stores whatever is still streaming as it stands. */
  finishAll(): void {
    for (const item of this.#open.values()) this.finish(item, item.type === 'tool' ? { state: 'failed' } : undefined);
  }

  terminal(text: string): void {
    this.#terminal.append(text);
    this.#listener.terminal(text);
  }

  /** A line of the engine's own protocol. */
  raw(line: string): void {
    this.#raw.append(`${line}\n`);
  }

  close(): void {
    this.#listener.closed();
    this.finishAll();
  }

  #store(item: TranscriptItem): void {
    if (this.#transcriptBytes > MAX_TRANSCRIPT_BYTES) return;
    this.#write(`${JSON.stringify(item)}\n`);
    if (this.#transcriptBytes <= MAX_TRANSCRIPT_BYTES) return;
    const text = 'The transcript has reached 1 GB. The rest is shown live, but not stored.';
    this.#write(
      `${JSON.stringify({ type: 'notice', level: 'warning', text, seq: this.#nextSeq++, at: Date.now() })}\n`,
    );
  }

  #write(text: string): void {
    appendFileSync(transcriptFile(this.#runDir), text);
    this.#transcriptBytes += Buffer.byteLength(text);
  }
}
