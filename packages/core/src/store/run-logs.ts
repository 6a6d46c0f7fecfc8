import { EventEmitter } from 'node:events';
import type { ActivityLine, TranscriptChange, TranscriptPage } from '../contract/index.ts';
import type { DataPaths } from '../system/paths.ts';
import { RollingFile } from './rolling-file.ts';
import { RunLog, terminalFile, transcriptFile } from './run-log.ts';
import { readTranscriptPage } from './transcript-file.ts';

const TERMINAL_TAIL_BYTES = 512 * 1024;

interface LogEvents {
  transcript: [runId: string, change: TranscriptChange];
  terminal: [runId: string, text: string];
}

/** Transcripts and terminal output, which go to files so that heavy logging never competes with the database. */
export class RunLogs extends EventEmitter<LogEvents> {
  readonly #paths: DataPaths;
  readonly #live = new Map<string, RunLog>();

  constructor(paths: DataPaths) {
    super();
    this.#paths = paths;
    // Every watch listens.
    this.setMaxListeners(0);
  }

  /** Creates the run's folder. Whoever drives the run opens its log, and closes it at the end. */
  open(id: string): RunLog {
    const log = new RunLog(this.#paths.runDir(id), {
      transcript: (change) => this.emit('transcript', id, change),
      terminal: (text) => this.emit('terminal', id, text),
      closed: () => this.#live.delete(id),
    });
    this.#live.set(id, log);
    return log;
  }

  /** Adds a line to the transcript of a run, live or not. */
  note(id: string, level: 'info' | 'warning' | 'error', text: string): void {
    const live = this.#live.get(id);
    const log = live ?? this.open(id);
    try {
      log.add({ type: 'notice', level, text });
    } finally {
      if (!live) log.close();
    }
  }

  page(id: string, before?: number): TranscriptPage {
    const { items, earlier } = readTranscriptPage(transcriptFile(this.#paths.runDir(id)), before);
    const streaming = before === undefined ? (this.#live.get(id)?.openItems ?? []) : [];
    return { items: [...items, ...streaming].sort((a, b) => a.seq - b.seq), earlier };
  }

  activity(id: string): ActivityLine[] {
    return this.#live.get(id)?.activity ?? [];
  }

  terminalTail(id: string): string {
    return new RollingFile(terminalFile(this.#paths.runDir(id))).tail(TERMINAL_TAIL_BYTES);
  }
}
