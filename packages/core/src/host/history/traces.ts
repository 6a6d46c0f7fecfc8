import type { Session } from '../../agents/index.ts';
import { type Deletion, type Environment, type Run, toFailure } from '../../contract/index.ts';
import type { Services } from '../services.ts';

export interface Removed {
  run: Run;
  /** The engine's conversation that was this run's own. */
  session: string | null;
}

/** Takes the text of runs that were just removed out of the database file and out of their engines' stores. */
export async function eraseTraces(
  { store, engines }: Services,
  removed: Removed[],
  env: Environment,
): Promise<Pick<Deletion, 'warnings'>> {
  if (removed.length === 0) return {};
  await store.search.purge();
  store.database.emptyLog();

  // A fork needs its original until its first turn.
  const needed = new Set(store.runs.everyField<Session | null>('session').map((saved) => saved?.session));
  const warnings: string[] = [];
  for (const { run, session } of removed) {
    if (!session || needed.has(session)) continue;
    try {
      await engines.get(run.engine).deleteSession?.(session, env);
    } catch (error) {
      warnings.push(`${run.engine} still has the conversation of ${run.id}: ${toFailure(error).message}`);
    }
  }
  return warnings.length > 0 ? { warnings } : {};
}
