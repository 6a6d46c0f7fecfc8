import { addAbortListener } from 'node:events';
import { toFailure } from '../../../contract/index.ts';
import { endRunProcesses } from '../../../system/processes.ts';
import { resolveDirectory } from '../../../system/project.ts';
import { redact, secretsIn } from '../../../system/redactor.ts';
import type { Handover, Turn, TurnOutcome } from '../../engine.ts';
import { doubtsAbout } from '../tools/limits.ts';
import { admitPlugins, NO_PLUGINS, type PluginTools, startPlugins } from '../tools/plugins.ts';
import { trackCommands } from './track-commands.ts';

/** With its plugins started, a guard that keeps track of commands, and a signal that fires however it ends. */
export type Supervised<Work extends Turn | Handover = Turn> = Work & { pluginTools: PluginTools };

/** What is particular to one engine about a turn. */
interface Driver {
  /** Settles soon after the signal has fired. */
  run(turn: Supervised): Promise<TurnOutcome>;
  /** Lets go of the engine, even if `run` was never called. After it the engine starts no command. */
  leave(): unknown;
  /** For a turn whose `run` threw. */
  lastText(): string;
}

/** Runs a turn, and keeps the port's promises whatever becomes of the engine. */
export async function supervise(turn: Turn, driver: Driver): Promise<TurnOutcome> {
  const over = new AbortController();
  const commands = trackCommands(turn.guard);
  const endProcesses = async () => turn.plugins.length > 0 && endRunProcesses(turn.runId);
  let stopping: Promise<unknown> | undefined;
  // Plugins do not wait for an engine that hangs.
  const listener = addAbortListener(turn.signal, () => {
    stopping = Promise.allSettled([endProcesses()]);
  });
  let pluginTools = NO_PLUGINS;

  async function run(): Promise<TurnOutcome> {
    turn.signal.throwIfAborted();
    resolveDirectory(turn.cwd);
    const plugins = turn.plugins.map(({ name }) => name);
    for (const text of turn.session ? [] : doubtsAbout(turn.tools.deny, plugins)) turn.emit({ type: 'notice', text });
    pluginTools = await startPlugins(turn);
    const signal = AbortSignal.any([turn.signal, over.signal]);
    const checkTool = admitPlugins(turn.guard, pluginTools, turn.access);
    return driver.run({ ...turn, guard: { ...commands.guard, checkTool }, signal, pluginTools });
  }

  const outcome = await run().catch((error) => ({ failure: toFailure(error) }));
  const failure = turn.signal.aborted ? null : outcome.failure;
  listener[Symbol.dispose]();
  over.abort();
  await Promise.allSettled([Promise.try(() => driver.leave()), pluginTools.close(), stopping]);
  await Promise.allSettled([endProcesses()]);
  await commands.finishAll();
  return {
    text: driver.lastText(),
    ...outcome,
    failure: failure && { ...failure, message: redact(failure.message, secretsIn(turn.env)) },
  };
}

/** The same for a take-over, which lasts until its signal fires. Its processes are the caller's to end. */
export async function superviseInterface(handover: Handover): Promise<Supervised<Handover>> {
  const pluginTools = await startPlugins(handover);
  const { guard, finishAll } = trackCommands(handover.guard);
  addAbortListener(handover.signal, () => void Promise.all([pluginTools.close(), finishAll()]));
  const checkTool = admitPlugins(guard, pluginTools, handover.access);
  return { ...handover, guard: { ...guard, checkTool }, pluginTools };
}
