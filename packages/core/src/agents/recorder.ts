import type { TranscriptEntry, TranscriptItem, Usage } from '../contract/index.ts';
import { addUsage } from '../contract/usage.ts';
import type { EngineEvent } from '../engines/engine.ts';
import { asSentence } from '../engines/shared/models/errors.ts';
import type { Store } from '../store/index.ts';
import type { RunLog } from '../store/run-log.ts';
import type { Redactor } from '../system/redactor.ts';

const QUIET_AFTER_MS = 10 * 60_000;
const MAX_TOOL_INPUT_LENGTH = 64_000;
const MAX_SUBJECT_LENGTH = 2000;

/** Turns what an engine reports into one agent's transcript, search entries and live figures. */
export class Recorder {
  readonly #store: Store;
  readonly #id: string;
  readonly #log: RunLog;
  readonly #redactor: Redactor;
  readonly #tools = new Map<string, TranscriptItem>();
  readonly #quietTimer: NodeJS.Timeout;
  #streaming: TranscriptItem | null = null;
  /** What the next event has to take off the record. */
  #flagged: 'quiet' | 'rate-limit' | null = null;

  constructor(store: Store, id: string, log: RunLog, redactor: Redactor) {
    this.#redactor = redactor;
    this.#store = store;
    this.#id = id;
    this.#log = log;
    this.#quietTimer = setTimeout(() => this.#flagQuiet(), QUIET_AFTER_MS);
  }

  userSaid(text: string, steered: boolean): void {
    const item = this.#add({ type: 'user', text: this.#redactor.text(text), steered });
    if (item.seq === 0 && item.text !== text) this.#store.search.index(this.#id, 'task', item.text);
    this.#index(item);
  }

  notice(level: 'info' | 'warning', text: string): void {
    this.#add({ type: 'notice', level, text: this.#redactor.text(text) });
  }

  record(event: Exclude<EngineEvent, { type: 'session' | 'steered' }>): void {
    this.#quietTimer.refresh();
    if (this.#flagged && event.type !== 'terminal' && event.type !== 'raw') this.#unflag();
    switch (event.type) {
      case 'text':
      case 'thinking':
        this.#stream(event.type, event.delta);
        break;
      case 'usage':
        this.#count(event.usage);
        break;
      case 'tool-start':
        this.#startTool(event);
        break;
      case 'tool-output':
      case 'tool-end':
        this.#advanceTool(event);
        break;
      case 'retry': {
        const plan = event.delayMs ? `Trying again in ${Math.ceil(event.delayMs / 1000)} s.` : 'Trying again.';
        this.notice('warning', `${asSentence(event.reason)} ${plan}`);
        if (event.rateLimited) this.#flagRateLimit(Date.now() + event.delayMs);
        break;
      }
      case 'notice':
        this.notice('info', event.text);
        break;
      case 'raw':
        this.#log.raw(this.#redactor.text(event.line));
        break;
      case 'terminal':
        this.#log.terminal(this.#redactor.piece(event.text));
        break;
    }
  }

  /** Keeps what a stopped turn left half said. */
  endTurn(): void {
    this.#endStream();
    for (const item of this.#tools.values()) item.text = this.#redactor.text(item.text);
    this.#tools.clear();
    const rest = this.#redactor.rest();
    if (rest) this.#log.terminal(rest);
    this.#log.finishAll();
  }

  /** Stops watching for silence. */
  close(): void {
    clearTimeout(this.#quietTimer);
  }

  #add(entry: TranscriptEntry): TranscriptItem {
    this.#endStream();
    return this.#log.add(entry);
  }

  #stream(type: 'text' | 'thinking', text: string): void {
    if (this.#streaming?.type === type) {
      this.#log.append(this.#streaming, text);
    } else {
      this.#endStream();
      this.#streaming = this.#log.begin({ type, text });
    }
  }

  #endStream(): void {
    const item = this.#streaming;
    if (!item) return;
    this.#streaming = null;
    const text = this.#redactor.text(item.text);
    this.#log.finish(item, text === item.text ? undefined : { text });
    if (item.type === 'text') this.#index(item);
  }

  #index({ seq, text }: TranscriptItem): void {
    // The first item is the task, which was indexed at the start.
    if (seq > 0) this.#store.search.index(this.#id, `message ${seq}`, text);
  }

  #count(usage: Usage): void {
    const { database, runs, spending } = this.#store;
    database.transaction(() => {
      this.#endStream();
      const run = runs.update(this.#id, { usage: addUsage(runs.get(this.#id).usage, usage) });
      spending.add(run, usage, Date.now());
    });
  }

  #startTool({ callId, name, subject, input }: Extract<EngineEvent, { type: 'tool-start' }>): void {
    this.#endStream();
    const item = this.#log.begin({
      type: 'tool',
      name,
      subject: this.#redactor.text(subject).slice(0, MAX_SUBJECT_LENGTH),
      input: this.#redactor.text(JSON.stringify(input ?? {}, null, 2)).slice(0, MAX_TOOL_INPUT_LENGTH),
      text: '',
      state: 'running',
    });
    this.#tools.set(callId, item);
  }

  #advanceTool(event: Extract<EngineEvent, { type: 'tool-output' | 'tool-end' }>): void {
    const item = this.#tools.get(event.callId);
    if (!item) return;
    if (event.type === 'tool-output') {
      this.#log.append(item, this.#redactor.text(event.delta));
    } else {
      this.#tools.delete(event.callId);
      this.#log.finish(item, { text: this.#redactor.text(event.output), state: event.failed ? 'failed' : 'done' });
    }
  }

  #flagRateLimit(resumesAt: number): void {
    this.#flagged = 'rate-limit';
    this.#store.runs.update(this.#id, { waitingFor: 'rate-limit', resumesAt });
  }

  #flagQuiet(): void {
    if (this.#store.runs.get(this.#id).waitingFor) return void this.#quietTimer.refresh();
    this.#flagged = 'quiet';
    this.#store.runs.update(this.#id, { quietSince: Date.now() - QUIET_AFTER_MS });
  }

  #unflag(): void {
    this.#store.runs.update(
      this.#id,
      this.#flagged === 'quiet' ? { quietSince: null } : { waitingFor: null, resumesAt: null },
    );
    this.#flagged = null;
  }
}
