// This folder runs inside OpenCode. ACP lets a client neither confine a command nor limit one session's tools, and
// hides retries and all but the last model call's usage. OpenCode's plugin hooks do all of that.

import { fileURLToPath } from 'node:url';
import { type Briefing, PROGRESS_EVENTS, UNATTENDED_VARIABLE } from '../protocol.ts';
import { avoidIdleConnections, type Client } from './client.ts';
import { noteOpened } from './directories.ts';
import { ask, host } from './host.ts';
import { type Args, createTools } from './tools.ts';

type InSession = { sessionID: string };
type Permitted = { permission?: Record<string, unknown> };
type Message = InSession & { id: string; role: string; system?: string; tools?: object };

interface Event {
  type: string;
  properties: InSession & { id: string; info?: { id: string; parentID?: string }; part?: InSession & { type: string } };
}

/**
 * zsw has checked the call already. OpenCode would wait for ever where ACP does not pass a request on, as with a
 * subagent's, or loses the answer.
 */
async function allow({ sessionID, id }: Event['properties'], client: Client): Promise<void> {
  const reply = { path: { id: sessionID, permissionID: id }, body: { response: 'once' } };
  await client.postSessionIdPermissionsPermissionId(reply).catch(() => ask('stuck', sessionID));
}

async function report(event: Event, client: Client): Promise<void> {
  const { type, properties: of } = event;
  if (type === 'session.created' && of.info?.parentID) await host.adopt(of.info.id, of.info.parentID);
  if (type === 'permission.asked' && process.env[UNATTENDED_VARIABLE]) await allow(of, client);
  if (PROGRESS_EVENTS.includes(of.part?.type ?? type)) {
    await ask('hear', (of.part ?? of).sessionID, of.part ?? { ...of, type });
  }
}

/** OpenCode lists skills to every agent whose rules do not deny them, and the last rule that matches wins. */
function denySkills(holder: Permitted): void {
  const { skill: _own, ...others } = holder.permission ?? {};
  holder.permission = { ...others, skill: 'deny' };
}

function brief(message: Message, { system, hidden }: Briefing): void {
  if (system) message.system = system;
  message.tools = { ...message.tools, ...Object.fromEntries(hidden.map((tool) => [tool, false])) };
}

export async function zswPlugin(input: { client: Client; directory: string; serverUrl: URL }) {
  const { client, directory } = input;
  avoidIdleConnections(input);
  noteOpened(directory, client);
  let servers: string[] = [];
  const callOf = (tool: string, callId: string, args: Args) => ({ tool, callId, args, directory, servers });
  const { hideSkills, pluginSpecs } = await host.equipment();

  return {
    ...createTools(pluginSpecs, callOf),

    async config(config: Permitted & { mcp?: object; agent?: Record<string, Permitted> }) {
      if (hideSkills) [config, ...Object.values(config.agent ?? {})].forEach(denySkills);
      servers = Object.keys(config.mcp ?? {});
      // The first three run a project's code outside the sandbox. A title costs a model call.
      const agent = { ...config.agent, title: { disable: true } };
      Object.assign(config, { formatter: false, lsp: false, snapshot: false, agent });
      await host.loaded();
    },

    event: ({ event }: { event: Event }) => report(event, client).catch(() => {}),

    async 'chat.message'(
      { sessionID }: InSession,
      { message, parts }: { message: Message; parts: { url?: string }[] },
    ) {
      const files = parts.flatMap(({ url }) => (url?.startsWith('file:') ? fileURLToPath(url) : []));
      await ask('admit', sessionID, message.id, files);
      brief(message, await ask('briefing', sessionID));
    },

    /** After it has summarized a conversation, OpenCode goes on from a message that the hook above never saw. */
    async 'experimental.chat.messages.transform'(_input: object, { messages }: { messages: { info: Message }[] }) {
      for (const { info } of messages) {
        if (info.role === 'user' && !info.tools) brief(info, await ask('briefing', info.sessionID));
      }
    },

    'chat.params': (call: InSession & { message: Message; provider: { key?: string; options?: Args } }) =>
      ask('calling', call.sessionID, call.message.id, [
        call.provider.key ?? '',
        `${call.provider.options?.apiKey ?? ''}`,
      ]),

    'tool.execute.before': (call: InSession & { tool: string; callID: string }, { args }: { args: Args }) =>
      ask('checkTool', call.sessionID, callOf(call.tool, call.callID, args)),
  };
}
