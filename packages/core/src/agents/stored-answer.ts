import type { TurnOutcome } from '../engines/engine.ts';
import type { Store } from '../store/index.ts';
import { readTextIfPresent, replaceFile } from '../system/files.ts';

export function readAnswer({ runs, paths }: Store, id: string): { text: string; structured: unknown } {
  return { text: readTextIfPresent(paths.outputFile(id)) ?? '', structured: runs.field(id, 'structured') };
}

/** A turn that ended early with nothing to say leaves the answer before it in place. */
export function storeAnswer(store: Store, id: string, { text, structured }: TurnOutcome, isFinished: boolean): void {
  const { database, runs, search, paths } = store;
  if (!isFinished && !text) return;
  replaceFile(paths.outputFile(id), text);
  database.transaction(() => {
    runs.setField(id, 'structured', structured);
    if (structured !== undefined) search.index(id, 'output', text);
    if (!isFinished) return;
    runs.setField(id, 'answered', true);
    runs.update(id, { rounds: runs.get(id, 'agent').rounds + 1 });
  });
}

/**
 * Notes that an answer is owed. False for an agent that was stopped between its answer and its ending,
 * where another turn would be paid for and would replace that answer.
 */
export function beginAnswer({ runs, inbox }: Store, id: string): boolean {
  if (!runs.field(id, 'answered')) return true;
  if (inbox.list(id).length === 0) return false;
  runs.setField(id, 'answered', false);
  return true;
}
