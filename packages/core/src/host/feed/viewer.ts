import type { Writable } from 'node:stream';
import type { FeedEvent, Topic } from '../../contract/index.ts';
import type { Store } from '../../store/index.ts';
import { terminalSource, transcriptSource } from './log-sources.ts';
import { boardSource, familySource } from './run-sources.ts';
import type { Source } from './source.ts';

/** About two frames: quick enough to look live, and it bounds what a storm of events can cost. */
const BATCH_MS = 30;

function sourceOf(store: Store, topic: Topic, onChange: () => void): Source {
  if (topic.name === 'board') return boardSource(store, onChange);
  const { id } = store.runs.get(topic.id);
  if (topic.name === 'run') return familySource(store, id, onChange);
  return (topic.name === 'transcript' ? transcriptSource : terminalSource)(store.logs, id, onChange);
}

/** Sends one client what it watches, in batches and only as fast as it reads, so it can never hold up a run. */
export class Viewer {
  readonly #store: Store;
  readonly #line: Writable;
  readonly #send: (event: FeedEvent) => void;
  readonly #sources = new Map<string, Source>();
  readonly #dirty = new Set<string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(store: Store, line: Writable, send: (event: FeedEvent) => void) {
    this.#store = store;
    this.#line = line;
    this.#send = send;
    line.on('drain', () => this.#schedule());
  }

  watch(watchId: string, topic: Topic): void {
    this.unwatch(watchId);
    const source = sourceOf(this.#store, topic, () => {
      this.#dirty.add(watchId);
      this.#schedule();
    });
    this.#sources.set(watchId, source);
    this.#send({ watchId, snapshot: source.snapshot() });
  }

  unwatch(watchId: string): void {
    this.#sources.get(watchId)?.close();
    this.#sources.delete(watchId);
    this.#dirty.delete(watchId);
  }

  /** Sends what is pending now, ahead of an answer that would otherwise overtake it. */
  flush(): void {
    for (const [watchId, source] of this.#sources) {
      if (!this.#dirty.delete(watchId)) continue;
      const changes = source.takeChanges();
      this.#send(changes === null ? { watchId, snapshot: source.snapshot() } : { watchId, changes });
    }
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const watchId of this.#sources.keys()) this.unwatch(watchId);
  }

  #schedule(): void {
    if (this.#timer || this.#dirty.size === 0) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (!this.#line.writableNeedDrain) this.flush();
    }, BATCH_MS);
  }
}
