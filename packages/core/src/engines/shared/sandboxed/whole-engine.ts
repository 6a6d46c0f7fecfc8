// What engines have in common that run whole inside the sandbox, in a process for each turn.

import { type EngineSettings, ZswError } from '../../../contract/index.ts';
import { unlessAborted } from '../../../system/abort.ts';
import type { EngineNeeds } from '../../../system/guard.ts';
import type { Launch } from '../../../system/node.ts';
import { endProcessGroup, endRunProcesses } from '../../../system/processes.ts';
import { type PtyProcess, runInPty } from '../../../system/pty.ts';
import type { RunningTurn, Turn, TurnOutcome } from '../../engine.ts';
import { EngineProcess } from '../processes/engine-process.ts';
import { launchOnPipes } from '../processes/launchers.ts';
import { supervise } from '../turns/supervise.ts';

/** Linux takes 128 KiB in one argument. */
const MAX_ARGUMENT_BYTES = 120_000;
const SEES_OWN_SKILLS = 'This engine cannot hide its own skills, so the agent may see more than were declared.';

export const needsOf = ({ state = [], passEnv = [] }: EngineSettings): EngineNeeds => ({
  state,
  settings: [],
  passEnv,
});

/** For an engine that has no system prompt to add to. A conversation that goes on has had the instructions. */
export const promptWithInstructions = ({ instructions, prompt, session }: Turn): string =>
  instructions && !session ? `${instructions}\n\n${prompt}` : prompt;

export interface Starter {
  /** Gives the exit code. Both methods reject once the turn is stopped. */
  onTerminal(launch: Launch, needs: EngineNeeds, onOutput: (text: string) => void): Promise<number>;
  onPipes<Result>(
    launch: Launch,
    needs: EngineNeeds,
    talk: (process: EngineProcess) => Promise<Result>,
  ): Promise<Result>;
}

/** Plugins are left to `work`, to start inside the sandbox. `lastText` is for a turn that ends early. */
export function runWhole(
  turn: Turn,
  work: (start: Starter) => Promise<TurnOutcome>,
  lastText: () => string,
): RunningTurn {
  const { runId, cwd, guard, signal } = turn;
  let pty: PtyProcess | undefined;

  async function confine(launch: Launch, needs: EngineNeeds): Promise<Launch> {
    if (launch.args.some((word) => word.includes('\0') || Buffer.byteLength(word) > MAX_ARGUMENT_BYTES)) {
      throw new ZswError(
        'limit_exceeded',
        `This engine takes its prompt as an argument, which holds up to ${MAX_ARGUMENT_BYTES} bytes and no NUL.`,
        'Put the text in a file, and name that in the task.',
      );
    }
    const confined = await guard.prepareEngine(launch, needs);
    signal.throwIfAborted();
    return confined;
  }

  const start: Starter = {
    async onTerminal(launch, needs, onOutput) {
      pty = await runInPty(await confine(launch, needs), { cwd, onOutput });
      const { pid, exitCode } = pty;
      return unlessAborted(exitCode, signal).finally(() => endProcessGroup(pid));
    },
    async onPipes(launch, needs, talk) {
      const confined = await confine(launch, needs);
      const process = new EngineProcess(launchOnPipes(confined, cwd), confined.env, { mark: runId });
      return unlessAborted(talk(process), signal).finally(() => process.close());
    },
  };

  function run(): Promise<TurnOutcome> {
    if (turn.hideSkills && !turn.session) turn.emit({ type: 'notice', text: SEES_OWN_SKILLS });
    return work(start);
  }

  const outcome = supervise({ ...turn, plugins: [] }, { run, leave: () => endRunProcesses(runId), lastText });
  return { outcome, steer: async () => false, resize: (columns, rows) => pty?.resize(columns, rows) };
}
