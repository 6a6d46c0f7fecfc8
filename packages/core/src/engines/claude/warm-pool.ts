import { GRACE_MS } from '../../system/processes.ts';
import type { ClaudeProcess } from './process.ts';

/** Each costs about 100 MB, so they are kept only for the next agents of a busy spell. */
const IDLE_MS = 30_000;
/** As many as one workflow runs at once by default. */
const MAX_IDLE = 16;

/** Has the process leave its conversation for an empty one. False if it has not, or not soon. */
async function clear(claude: ClaudeProcess): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  let wasReset = false;
  claude.listener = {
    hear({ type }) {
      if (type === 'conversation_reset') wasReset = true;
      if (type === 'result') resolve(wasReset);
    },
    onGone: () => resolve(false),
  };
  claude.say('/clear', 'command');
  const deadline = setTimeout(resolve, GRACE_MS, false);
  return promise.finally(() => clearTimeout(deadline));
}

/** Processes between agents. One holds a single conversation at a time, and its settings are fixed at its start. */
export class WarmPool {
  /** Longest idle first. */
  readonly #idle = new Map<ClaudeProcess, { key: string; timer: NodeJS.Timeout }>();

  take(key: string): ClaudeProcess | undefined {
    const [claude] = [...this.#idle].findLast(([each, idle]) => each.alive && idle.key === key) ?? [];
    if (claude) this.#remove(claude);
    return claude;
  }

  /** Settles once the process has let go of its conversation, which another may then open. */
  async keep(key: string, claude: ClaudeProcess): Promise<void> {
    if (!(await clear(claude))) return claude.close();
    this.#idle.set(claude, { key, timer: setTimeout(() => this.#retire(claude), IDLE_MS).unref() });
    const [longestIdle] = this.#idle.keys();
    if (longestIdle && this.#idle.size > MAX_IDLE) this.#retire(longestIdle);
  }

  #remove(claude: ClaudeProcess): void {
    clearTimeout(this.#idle.get(claude)?.timer);
    this.#idle.delete(claude);
  }

  #retire(claude: ClaudeProcess): void {
    this.#remove(claude);
    void claude.close();
  }
}
