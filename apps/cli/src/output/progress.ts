import type { CommandProgress } from '@zsw/core/contract';
import { note, printsJson } from './index.ts';

const POLL_MS = 500;

/** Until `work` is done, says on stderr which stage it is at and, to a person, the latest line that it has printed. */
export async function showingProgress<Result>(
  stages: Record<CommandProgress['stage'], string>,
  ask: () => Promise<CommandProgress | null>,
  work: Promise<Result>,
): Promise<Result> {
  const said: { stage?: string; line?: string } = {};
  let isDone = false;
  const poll = setInterval(async () => {
    // Whatever makes this fail is reported by the work itself.
    const progress = await ask().catch(() => null);
    if (!progress || isDone) return;
    if (progress.stage !== said.stage) note(stages[progress.stage]);
    const finishedLines = progress.output.split('\n').slice(0, -1);
    const line = finishedLines
      .findLast((each) => each.trim())
      ?.split('\r')
      .at(-1);
    if (line && line !== said.line && !printsJson()) note(`  | ${line}`);
    Object.assign(said, { stage: progress.stage, line });
  }, POLL_MS);
  try {
    return await work;
  } finally {
    isDone = true;
    clearInterval(poll);
  }
}
