import type { TurnGuard } from '../../../system/guard.ts';

/** Keeps track of a turn's commands, since an engine that dies or is stopped cannot report their end. */
export function trackCommands(guard: TurnGuard) {
  const unfinished = new Set<string>();
  let ended = false;
  const tracked: TurnGuard = {
    checkTool: (use) => guard.checkTool(use),
    unreadable: () => guard.unreadable(),
    prepareEngine: (launch, needs) => guard.prepareEngine(launch, needs),
    async prepareCommand(command, outsideSandbox) {
      const launch = await guard.prepareCommand(command, outsideSandbox);
      if ('refused' in launch) return launch;
      unfinished.add(launch.commandId);
      if (ended) await finishAll();
      return launch;
    },
    finishCommand: async (commandId, ...result) =>
      unfinished.delete(commandId) ? guard.finishCommand(commandId, ...result) : null,
  };
  async function finishAll(): Promise<void> {
    ended = true;
    await Promise.allSettled([...unfinished].map((commandId) => tracked.finishCommand(commandId, null, '')));
  }
  return { guard: tracked, finishAll };
}
