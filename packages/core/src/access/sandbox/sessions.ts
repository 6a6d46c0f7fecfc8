import { endRunProcesses } from '../../system/processes.ts';
import { Turns } from '../../system/turns.ts';
import type { Overlay } from '../../system/workspace.ts';
import type { Sandboxes } from './sandboxes.ts';
import { SandboxSession, type SessionOptions } from './session.ts';

const kindOf = ({ boundary, canWrite }: SessionOptions): string => `${boundary.cwd} ${boundary.settings} ${canWrite}`;

/** The sandboxes that are open. An agent's is handed from one of its turns to the next. */
export class Sessions {
  readonly #sandboxes: Sandboxes;
  readonly #open = new Set<SandboxSession>();
  /** By directory, since two sandboxes cannot share a workspace's overlays. */
  readonly #turns = new Turns();

  constructor(sandboxes: Sandboxes) {
    this.#sandboxes = sandboxes;
  }

  find(mark: string): SandboxSession | undefined {
    return this.#open.values().find((session) => session.options.mark === mark);
  }

  open(options: SessionOptions): Promise<SandboxSession> {
    return this.#turns.take(options.boundary.top, async () => {
      const kept = options.isAgent ? this.find(options.mark) : undefined;
      if (kept && !kept.isClosed && kindOf(kept.options) === kindOf(options)) return kept;
      if (kept) await this.end(options.mark);
      return this.#create(options);
    });
  }

  /** Ends a sandbox, with all that runs in it. */
  async end(mark: string): Promise<void> {
    const session = this.find(mark);
    if (!session) return;
    await endRunProcesses(mark);
    await session.close();
  }

  /** Through the sandbox that has the overlays now, or else one that opens only for this. */
  copyOverlays(options: SessionOptions, overlays: Overlay[]): Promise<void> {
    const { top } = options.boundary;
    return this.#turns.take(top, async () => {
      const current = this.#open.values().find((session) => session.options.boundary.top === top);
      if (current && !current.isClosed) return current.copyOverlays(overlays);
      await current?.close();
      const session = this.#create(options);
      await session.copyOverlays(overlays).finally(() => session.close());
    });
  }

  #create(options: SessionOptions): SandboxSession {
    const session = new SandboxSession(this.#sandboxes, options, () => this.#open.delete(session));
    this.#open.add(session);
    return session;
  }
}
