import { type HookEvent, toFailure } from '../../contract/index.ts';
import type { Ending } from '../ending.ts';
import type { Step, StepOf } from '../steps/step.ts';
import type { Workplace } from '../steps/workplace.ts';
import { runHook } from './programs.ts';

/** The user is waiting for a cancelled run to end. */
const AFTER_CANCEL_TIMEOUT_MS = 60_000;

/** The hooks around a break in a package's run. They are not journaled, so they run at every break. */
export class StandingHooks {
  readonly #place: Workplace;
  #steps: Step[] = [];

  constructor(place: Workplace) {
    this.#place = place;
  }

  /** The script knows the hooks' values, and whether it is between `beforeRun` and `afterRun`. */
  keep(steps: Step[]): void {
    if (!this.#place.run.dryRun) this.#steps = steps;
  }

  /** Call once the replay is over. True if there were any to run. */
  async beforeResume(): Promise<boolean> {
    const hooks = this.#of('beforeResume');
    for (const hook of hooks) await runHook(hook, this.#place);
    return hooks.length > 0;
  }

  /** Their own failure only gets into the log. */
  async afterEnd(ended: Ending['status'], signal: AbortSignal): Promise<void> {
    const { store, run } = this.#place;
    if (ended === 'closed' || ended === 'lost') return;
    const status = ended === 'error' ? 'failed' : ended;
    const timeoutMs = ended === 'cancelled' ? AFTER_CANCEL_TIMEOUT_MS : undefined;
    try {
      for (const hook of this.#of('afterRun'))
        await runHook({ ...hook, status }, { ...this.#place, signal }, timeoutMs);
    } catch (error) {
      store.logs.note(run.id, 'warning', signal.aborted ? 'The afterRun hook was stopped.' : toFailure(error).message);
    }
  }

  #of(event: HookEvent): StepOf<'hook'>[] {
    return this.#steps.filter((step) => step.type === 'hook').filter((hook) => hook.event === event);
  }
}
