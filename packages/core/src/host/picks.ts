import { type ApplyResult, isInCheckout, isLive, type Run, ZswError } from '../contract/index.ts';
import { Turns } from '../system/turns.ts';
import type { Caller, Services } from './services.ts';

/** On the winner: the attempts whose patches its pick discarded. */
const FIELD = 'set aside';

/** Chooses among the attempts at a task, one choice at a time, so that two clients cannot each pick their own. */
export class Picks {
  readonly #services: Services;
  readonly #turns = new Turns();

  constructor(services: Services) {
    this.#services = services;
  }

  /** Picking the same one again finishes a pick that a crash cut short. */
  pick(id: string, caller: Caller): Promise<ApplyResult> {
    const { store, patches, agents } = this.#services;
    const group = this.#groupOf(id);
    const rivals = () => store.runs.attempts(group).filter((run) => run.id !== id);
    return this.#turns.take(group, async () => {
      await patches.refresh(
        rivals().map((run) => run.id),
        caller.env,
      );
      await patches.refresh(
        rivals().map((run) => run.id),
        caller.env,
      );
      assertPickable(store.runs.get(id), rivals());
      patches.assertAnyChanges([id]);
      const result = await patches.landing.apply({ ids: [id], dryRun: false }, caller);
      if (result.rejected.length > 0) return result;
      const working = rivals().filter(({ status }) => isLive(status));
      await Promise.all(working.map((run) => agents.cancel(run.id)));
      this.#setAside(id, rivals());
      return result;
    });
  }

  unpick(id: string, { env }: Caller): Promise<{ files: string[] }> {
    const { store, patches } = this.#services;
    return this.#turns.take(this.#groupOf(id), async () => {
      const undone = await patches.landing.undo({ ids: [id] }, env);
      store.database.transaction(() => {
        for (const loser of this.#losersTo(id)) if (store.runs.find(loser)) patches.restore(loser);
        store.runs.setField(id, FIELD, null);
      });
      return undone;
    });
  }

  #setAside(winner: string, rivals: Run[]): void {
    const { store, patches } = this.#services;
    const losers = rivals.filter(({ patch }) => patch?.state === 'pending').map(({ id }) => id);
    store.database.transaction(() => {
      for (const id of losers) patches.discard(id);
      for (const { id, failure } of rivals) if (failure) store.runs.update(id, { dismissed: true });
      store.runs.setField(winner, FIELD, [...new Set([...this.#losersTo(winner), ...losers])]);
    });
  }

  #losersTo(winner: string): string[] {
    return this.#services.store.runs.field<string[]>(winner, FIELD) ?? [];
  }

  #groupOf(id: string): string {
    const run = this.#services.store.runs.get(id);
    if (run.kind === 'agent' && run.attemptGroup) return run.attemptGroup;
    throw new ZswError('invalid_input', `${id} is not one of several attempts.`, `Run \`zsw apply --id ${id}\`.`);
  }
}

function assertPickable({ id, status }: Run, rivals: Run[]): void {
  if (isLive(status)) {
    throw new ZswError('wrong_status', `${id} is still working.`, `Wait for it: \`zsw wait --id ${id}\`.`);
  }
  const picked = rivals.find(({ patch }) => isInCheckout(patch));
  if (!picked) return;
  const remedy = `Take it back out with \`zsw pick --undo --id ${picked.id}\`.`;
  throw new ZswError('wrong_status', `${picked.id} has been picked already.`, remedy);
}
