// zsw is the MCP client, and hands each engine the tools as its own. So no engine's settings ever hold a plugin, and a
// process that many agents share has nothing to show to the wrong one.
import type { McpClient, Tool } from '@earendil-works/pi-mcp';
import { type Access, type JsonSchema, ZswError } from '../../../contract/index.ts';
import { unlessAborted } from '../../../system/abort.ts';
import type { TurnGuard } from '../../../system/guard.ts';
import { markedEnv } from '../../../system/processes.ts';
import { pathOutsideProject } from '../../../system/search-path.ts';
import type { Plugin, Turn } from '../../engine.ts';
import { LastWords } from '../processes/last-words.ts';
import { checkServerDenials, toolPolicy } from './limits.ts';
import { pluginLaunch } from './plugin-launch.ts';
import { type ToolResult, textResult } from './tool-result.ts';

/** A first start may download the server. */
const START_TIMEOUT_MS = 120_000;
const CALL_TIMEOUT_MS = 600_000;

export interface ToolSpec {
  /** `mcp__<plugin>__<tool>`, in a form that every provider takes. */
  name: string;
  description: string;
  inputSchema: JsonSchema;
}

export interface PluginTools {
  /** Those that the agent's tool limits permit. */
  specs: ToolSpec[];
  /** Never rejects. The caller has put the call to the guard. */
  call(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult>;
  close(): Promise<void>;
}

type Place = Pick<Turn, 'runId' | 'cwd' | 'env' | 'plugins' | 'tools' | 'signal'>;

const failed = (text: string): ToolResult => textResult(text, true);

export const NO_PLUGINS: PluginTools = {
  specs: [],
  call: async (name) => failed(`There is no tool named ${name}.`),
  close: async () => {},
};

/** Trust in a package covers its plugins' tools. A read-only run still asks, since they may change anything. */
export function admitPlugins(guard: TurnGuard, { specs }: PluginTools, access: Access): TurnGuard['checkTool'] {
  const trusted = new Set(access === 'workspace' ? specs.map(({ name }) => name) : []);
  return async (use) =>
    use.action === 'other' && !use.engineAsks && trusted.has(use.tool) ? null : guard.checkTool(use);
}

/** Starts a turn's plugins, outside the sandbox. Throws `plugin_failed`, with none left running, unless all start. */
export async function startPlugins({ runId, cwd, env, plugins, tools: limits, signal }: Place): Promise<PluginTools> {
  if (plugins.length === 0) return NO_PLUGINS;
  const mcp = await import('@earendil-works/pi-mcp');
  const clients: McpClient[] = [];
  const close = async (): Promise<void> => void (await Promise.allSettled(clients.map((client) => client.close())));

  async function start(plugin: Plugin) {
    const { file, args, env: own } = pluginLaunch(plugin, env, cwd);
    const whole = markedEnv({ ...env, PATH: pathOutsideProject(env, cwd), ...own }, runId);
    const lastWords = new LastWords(whole);
    const client = new mcp.McpClient({ name: 'zsw', version: '2', requestTimeoutMs: START_TIMEOUT_MS });
    clients.push(client);
    const options = { command: file, args, cwd, env: whole, inheritEnv: false, onStderr: lastWords.add };
    let tools: Tool[];
    try {
      const { capabilities } = await client.connect(new mcp.StdioTransport(options));
      tools = capabilities.tools ? await client.listTools() : [];
    } catch (error) {
      const message = lastWords.explain(`The plugin ${plugin.name}`, (error as Error).message);
      throw new ZswError('plugin_failed', message, 'Check that its command starts an MCP server, then resume the run.');
    }
    const names = tools.flatMap(({ name }) => [
      mcp.createMcpToolName(plugin.name, name),
      `mcp__${plugin.name}__${name}`,
    ]);
    checkServerDenials(limits.deny, plugin.name, names);
    return tools.map((tool) => ({ plugin: plugin.name, client, tool }));
  }

  const found = await unlessAborted(Promise.all(plugins.map(start)), signal).catch(async (error) => {
    await close();
    throw error;
  });
  const { permits } = toolPolicy(limits);
  const offered = new Map<string, { client: McpClient; tool: Tool }>();
  for (const { plugin, client, tool } of found.flat()) {
    const name = mcp.createMcpToolName(plugin, tool.name, (candidate) => offered.has(candidate));
    // A limit may name it as its server does, which need not be how the model sees it.
    if (permits(name) && permits(`mcp__${plugin}__${tool.name}`)) offered.set(name, { client, tool });
  }

  return {
    specs: [...offered].map(([name, { tool }]) => ({
      name,
      description: tool.description || tool.name,
      inputSchema: mcp.normalizeMcpInputSchema(tool.inputSchema),
    })),
    async call(name, input, stop) {
      const target = offered.get(name);
      if (!target) return NO_PLUGINS.call(name, input, stop);
      try {
        const options = { signal: stop, timeoutMs: CALL_TIMEOUT_MS };
        const result = await target.client.callTool(target.tool.name, Object(input), options);
        return { ...(await mcp.limitMcpContent(mcp.toLlmContent(result))), isError: result.isError === true };
      } catch (error) {
        return failed(`The plugin failed: ${(error as Error).message}`);
      }
    },
    close,
  };
}
