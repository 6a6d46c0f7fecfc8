import { isatty } from 'node:tty';
import type { ActivityLine, Run, RunChanges, RunDetail } from '@zsw/core/contract';
import { watch } from '@zsw/core/contract/connection';
import { toFailure } from '@zsw/core/contract/errors';
import { endedEarly, isLive, partlyFailed } from '@zsw/core/contract/status';
import { call, forgetHost, host } from '../host.ts';
import { EXIT, loadTerminal, note, print, printsJson, reportFailure } from '../output/index.ts';
import { idFields, waitResult } from '../output/records.ts';
import { needsOf } from './needs.ts';

/** The runs that are waited for and their agents, as last heard of. */
export interface Scene {
  runs: Map<string, Run>;
  activity: Map<string, ActivityLine[]>;
}

/** What a waiting command shows on stderr. */
export interface Progress {
  update(changed: Run[]): void;
  say(text: string): void;
  end(): void;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const waitCommandFor = (ids: string[]): string => `zsw wait ${ids.map((id) => `--id ${id}`).join(' ')}`;

/** Runs `farewell`, then dies of the signal as usual, so that a shell loop around us stops too. */
function beforeDying(farewell: () => void): () => void {
  const stopListening = (): void => {
    for (const signal of SIGNALS) process.off(signal, listener);
  };
  const listener = (signal: NodeJS.Signals): void => {
    stopListening();
    farewell();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, listener);
  return stopListening;
}

export const plainProgress: Progress = { update: () => {}, say: note, end: () => {} };

export const canRedraw = (): boolean => !printsJson() && isatty(2) && process.env.TERM !== 'dumb';

/** Waits until none of the runs is live, or the time is up, and meanwhile says on stderr what they need. */
export async function waitFor(
  ids: string[],
  options: { timeoutMs?: number; progress?: Progress } = {},
): Promise<RunDetail[]> {
  const client = await host();
  const distinctIds = [...new Set(ids.map((id) => id.trim().toLowerCase()))];
  const scene: Scene = { runs: new Map(), activity: new Map() };
  const progress =
    options.progress ?? (canRedraw() ? (await loadTerminal()).liveProgress(distinctIds, scene) : plainProgress);

  // A workflow's agents all have the same ones.
  const warned = new Set<string>();
  const absorb = ({ runs, activity }: RunChanges): void => {
    for (const run of runs) {
      const before = scene.runs.get(run.id);
      const told = new Set(before && needsOf(before).map(({ key }) => key));
      scene.runs.set(run.id, run);
      for (const warning of run.warnings ?? []) {
        if (!warned.has(warning)) progress.say(warning);
        warned.add(warning);
      }
      // Their workflow says it once for all of them.
      if (run.waitingFor === 'rate-limit' && distinctIds.includes(run.parentId ?? '')) continue;
      for (const { key, text } of needsOf(run)) if (!told.has(key)) progress.say(text);
    }
    for (const [id, lines] of Object.entries(activity)) scene.activity.set(id, lines);
    progress.update(runs);
  };
  const watches = distinctIds.map((id) =>
    watch(client, { name: 'run', id }, (event) => absorb('snapshot' in event ? event.snapshot : event.changes)),
  );
  const stopListening = beforeDying(() => {
    progress.end();
    note(`\nThe work goes on without this command. To wait again: ${waitCommandFor(distinctIds)}`);
  });
  try {
    await Promise.all(watches.map(({ started }) => started));
    return await client.call('runs.wait', { ids, timeoutMs: options.timeoutMs });
  } catch (error) {
    if (toFailure(error).code !== 'host_unavailable') throw error;
    // The next host captures the work and marks the live runs as lost, so there are results after all.
    forgetHost();
    return await call('runs.wait', { ids, timeoutMs: options.timeoutMs });
  } finally {
    for (const { stop } of watches) stop();
    stopListening();
    progress.end();
  }
}

/** Says on stderr what went wrong, and sets the exit code. */
export function reportEndings(runs: Run[]): void {
  for (const { id, failure } of runs) {
    if (failure) reportFailure(failure, id);
    if (failure?.code === 'agents_failed') note(`To run only those again: zsw resume --id ${id}`);
  }
  if (runs.some(({ status }) => isLive(status))) process.exitCode = EXIT.outOfTime;
  else if (runs.some(({ status }) => endedEarly(status))) process.exitCode = EXIT.failed;
  else if (runs.some(partlyFailed)) process.exitCode = EXIT.partlyFailed;
}

/** Prints what `wait` does, beside any fields of the calling command's own. */
export async function printResults(runs: RunDetail[], ownFields: object = {}): Promise<void> {
  const pending = runs.filter(({ status }) => isLive(status));
  await print(
    {
      ...ownFields,
      results: runs.filter(({ status }) => !isLive(status)).map(waitResult),
      ...(pending.length > 0 && {
        partial: true,
        pending: pending.map((run) => ({ ...idFields(run), status: run.status })),
      }),
    },
    (terminal) => runs.flatMap(terminal.outcome),
  );
  reportEndings(runs);
}
