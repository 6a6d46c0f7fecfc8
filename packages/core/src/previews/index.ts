import { EventEmitter } from 'node:events';
import { type Environment, isLive, type Preview, type PreviewState, type Run, toFailure } from '../contract/index.ts';
import type { PreviewDependencies } from './dependencies.ts';
import { portsOfAgent } from './ports.ts';
import { hasRecipe } from './recipe.ts';
import { RunPreview } from './run-preview.ts';

/** A turn has ended, or the run's files were changed between turns, as by the user's shell or a redo. */
const hasSettledAnew = (run: Run, before: Run | null): boolean =>
  !isLive(run.status) &&
  (run.status !== before?.status ||
    run.console !== before.console ||
    JSON.stringify(run.patch) !== JSON.stringify(before.patch));

/** Loopback addresses that reach the servers of runs. */
export class Previews extends EventEmitter<{ ended: [] }> {
  readonly #dependencies: PreviewDependencies;
  readonly #open = new Map<string, RunPreview>();
  readonly #closing = new Map<Promise<void>, string>();

  constructor(dependencies: PreviewDependencies) {
    super();
    this.#dependencies = dependencies;
    dependencies.store.runs.on('changed', (run, before) => {
      const preview = this.#open.get(run.id);
      if (preview && hasSettledAnew(run, before)) preview.refresh();
    });
  }

  get count(): number {
    return this.#open.size;
  }

  /** A preview that has never worked is not kept. One that has keeps its address, which shows the failure. */
  async open(id: string, port: number | undefined, env: Environment): Promise<Preview> {
    this.#dependencies.store.runs.get(id);
    const earlier = this.#open.get(id);
    const preview = earlier ?? new RunPreview(this.#dependencies, id, () => void this.stop(id));
    this.#open.set(id, preview);
    try {
      return await preview.open(env, port);
    } catch (error) {
      const isMistypedPort = toFailure(error).code === 'invalid_input';
      if (!earlier && !isMistypedPort && this.#open.get(id) === preview) await this.stop(id);
      throw error;
    }
  }

  async inspect(id: string): Promise<PreviewState> {
    const run = this.#dependencies.store.runs.get(id);
    const preview = this.#open.get(id);
    if (preview) return { isAvailable: true, url: await preview.url, progress: preview.progress };
    const isAvailable = hasRecipe(this.#dependencies, run) || (await portsOfAgent(run)).length > 0;
    return { isAvailable, url: null, progress: null };
  }

  /** Gives whether the run had a preview. Either way, nothing of one is left when it settles. */
  async stop(id: string): Promise<boolean> {
    const preview = this.#open.get(id);
    if (preview) {
      this.#open.delete(id);
      const closing: Promise<void> = preview.close().finally(() => this.#closing.delete(closing));
      this.#closing.set(closing, id);
      this.emit('ended');
    }
    await Promise.all([...this.#closing].flatMap(([closing, runId]) => (runId === id ? closing : [])));
    return preview !== undefined;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.keys(), ...this.#closing.values()].map((id) => this.stop(id)));
  }
}
