import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Run } from '../../contract/index.ts';
import type { Runs } from '../../store/runs.ts';

const PAGE = 200;

/** Every run without a parent, newest first, never holding the host's thread for long. The caller may delete as it goes. */
export async function* eachRun(runs: Runs, until?: number): AsyncGenerator<Run> {
  let page = runs.list({ limit: PAGE, until });
  while (true) {
    const next = page.more ? runs.list({ limit: PAGE, until, after: page.runs.at(-1)?.id }) : null;
    yield* page.runs;
    if (!next) return;
    page = next;
    await yieldToOthers();
  }
}
