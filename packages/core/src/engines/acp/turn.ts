import type { McpServer } from '@agentclientprotocol/sdk';
import { ZswError } from '../../contract/index.ts';
import { secretsIn } from '../../system/redactor.ts';
import type { Turn, TurnOutcome } from '../engine.ts';
import { OWN_MODEL } from '../shared/models/names.ts';
import { promptWithInstructions } from '../shared/sandboxed/whole-engine.ts';
import { pluginLaunch } from '../shared/tools/plugin-launch.ts';
import { asPlainPrompt } from '../shared/turns/plain-prompt.ts';
import type { AcpAgent, OpenSession } from './agent.ts';
import { requestFailure, stopFailure } from './failures.ts';
import type { Updates } from './updates.ts';

function checkModel({ models }: OpenSession, model: string): void {
  const offered = models?.choices ?? [];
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

/** One turn with an agent of its own. Never rejects. */
export async function talk(id: string, agent: AcpAgent, turn: Turn, updates: Updates): Promise<TurnOutcome> {
  const name = `${id}/${turn.model}`;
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
    const howToLogIn = `Log in with the agent's own program, and list its login in engines.${id}.state or passEnv.`;
    return { text: updates.text, failure: requestFailure(name, error, howToLogIn, secretsIn(turn.env)) };
  }
}
