import type { EngineCapabilities } from '../../contract/index.ts';
import type { RunningTurn, Turn, TurnOutcome } from '../engine.ts';
import { BARE } from '../shared/capabilities.ts';
import { DefinedEngine } from '../shared/sandboxed/defined-engine.ts';
import { needsOf, runWhole, type Starter } from '../shared/sandboxed/whole-engine.ts';
import { withTerminal } from '../shared/turns/terminal-view.ts';
import { AcpAgent } from './agent.ts';
import { talk } from './turn.ts';
import { Updates } from './updates.ts';

/** Any agent that `engines.<id>.acp` starts. The protocol does not oblige it to ask first, so it runs in the sandbox. */
export class AcpEngine extends DefinedEngine {
  readonly capabilities: EngineCapabilities = {
    ...BARE,
    runners: ['appserver'],
    streaming: true,
    toolCalls: true,
    resume: true,
    plugins: true,
  };

  startTurn(turn: Turn): RunningTurn {
    const updates = new Updates(withTerminal(turn.emit, 'everything'));
    const work = async (start: Starter): Promise<TurnOutcome> => {
      const launch = { file: this.program.require(turn.env, turn.cwd), args: this.args, env: {} };
      return start.onPipes(launch, needsOf(this.settings()), (process) =>
        talk(this.id, new AcpAgent(process), turn, updates),
      );
    };
    return runWhole(turn, work, () => updates.text);
  }
}
