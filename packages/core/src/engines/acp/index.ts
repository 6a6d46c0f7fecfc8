import type { McpServer } from '@agentclientprotocol/sdk';
import { type EngineCapabilities, ZswError } from '../../contract/index.ts';
import { secretsIn } from '../../system/redactor.ts';
import type { RunningTurn, Turn, TurnOutcome } from '../engine.ts';
import { BARE } from '../shared/capabilities.ts';
import { OWN_MODEL } from '../shared/models/names.ts';
import { DefinedEngine } from '../shared/sandboxed/defined-engine.ts';
import { needsOf, promptWithInstructions, runWhole, type Starter } from '../shared/sandboxed/whole-engine.ts';
import { pluginLaunch } from '../shared/tools/plugin-launch.ts';
import { asPlainPrompt } from '../shared/turns/plain-prompt.ts';
import { withTerminal } from '../shared/turns/terminal-view.ts';
import { AcpAgent, type OpenSession } from './agent.ts';
import { requestFailure, stopFailure } from './failures.ts';
import { Updates } from './updates.ts';

function checkModel({ models }: OpenSession, model: string): void {
  const offered = models?.choices.map(({ value }) => value) ?? [];
  if (offered.includes(model)) return;
  const remedy = offered.length > 0 ? `Choose from ${offered.join(', ')}.` : 'This agent offers no choice of model.';
  throw new ZswError('model_not_found', `There is no model "${model}" to use.`, remedy);
}

const serversOf = ({ plugins, env, cwd }: Turn): McpServer[] =>
  plugins.map((plugin) => {
    const { file, args, env: own } = pluginLaunch(plugin, env, cwd);
    return {
      name: plugin.name,
      command: file,
      args,
      env: Object.entries(own).map(([name, value]) => ({ name, value })),
    };
  });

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
        this.#talk(new AcpAgent(process), turn, updates),
      );
    };
    return runWhole(turn, work, () => updates.text);
  }

  async #talk(agent: AcpAgent, turn: Turn, updates: Updates): Promise<TurnOutcome> {
    const name = `${this.id}/${turn.model}`;
    try {
      const session = await agent.open({ ...turn, mcpServers: serversOf(turn) });
      if (turn.model !== OWN_MODEL) {
        checkModel(session, turn.model);
        await agent.chooseModel(session, turn.model);
      }
      // The protocol does not say when a prompt is saved. It surely is once the agent has begun to answer it.
      const saved = Promise.withResolvers<void>();
      void saved.promise.then(() => turn.emit({ type: 'session', session: session.id }));
      agent.listen(session.id, (update) => {
        if (/^(agent_|tool_call)/.test(update.sessionUpdate)) saved.resolve();
        updates.receive(update);
      });
      const reason = await agent.prompt(session.id, asPlainPrompt(promptWithInstructions(turn)));
      saved.resolve();
      return { text: updates.text, failure: stopFailure(name, reason) };
    } catch (error) {
      const howToLogIn = `Log in with the agent's own program, and list its login in engines.${this.id}.state or passEnv.`;
      return { text: updates.text, failure: requestFailure(name, error, howToLogIn, secretsIn(turn.env)) };
    }
  }
}
