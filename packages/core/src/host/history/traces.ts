import { join } from 'node:path';
import type { Session } from '../../agents/index.ts';
import { type Deletion, type Environment, type Run, toFailure } from '../../contract/index.ts';
import { readTextIfPresent, replaceFile } from '../../system/files.ts';
import { Turns } from '../../system/turns.ts';
import type { Services } from '../services.ts';

export interface Removed {
  run: Run;
  /** The engine's conversation that was this run's own. */
  session: string | null;
}

interface Orphan {
  engine: string;
  session: string;
  /** Set the first time that it is tried. */
  runId?: string;
}

const turns = new Turns();

/**
 * A fork needs its original until its first turn, and on Codex for as long as it lives. So what cannot go now is noted,
 * and tried again with the engine's next deletion.
 */
async function deleteSessions({ store, engines }: Services, removed: Removed[], env: Environment): Promise<string[]> {
  const file = join(store.paths.state, 'orphaned-sessions.json');
  const earlier: Orphan[] = JSON.parse(readTextIfPresent(file) || '[]');
  const latest = removed.flatMap(({ run: { id, engine }, session }) => (session ? { engine, session, runId: id } : []));
  const involved = new Set(removed.map(({ run }) => run.engine));
  const needed = new Set(store.runs.everyField<Session | null>('session').map((saved) => saved?.session));
  const left: Orphan[] = [];
  const warnings: string[] = [];
  for (const { engine, session, runId } of [...latest, ...earlier] as Orphan[]) {
    try {
      if (needed.has(session) || !involved.has(engine)) left.push({ engine, session });
      else await engines.get(engine).deleteSession?.(session, env);
    } catch (error) {
      left.push({ engine, session });
      if (runId) warnings.push(`${engine} still has the conversation of ${runId}: ${toFailure(error).message}`);
    }
  }
  if (left.length + earlier.length > 0) replaceFile(file, JSON.stringify(left));
  return warnings;
}

/** Takes the text of runs that were just removed out of the database file and out of their engines' stores. */
export async function eraseTraces(
  services: Services,
  removed: Removed[],
  env: Environment,
): Promise<Pick<Deletion, 'warnings'>> {
  if (removed.length === 0) return {};
  const { search, database, paths } = services.store;
  await search.purge();
  database.emptyLog();
  const warnings = await turns.take(paths.state, () => deleteSessions(services, removed, env));
  return warnings.length > 0 ? { warnings } : {};
}
