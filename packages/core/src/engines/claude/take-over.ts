// Claude Code's own interface has no control protocol, so there the gate and the shell are served over loopback HTTP.

import { randomUUID } from 'node:crypto';
import { addAbortListener, once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { Launch } from '../../system/node.ts';
import type { Handover } from '../engine.ts';
import { TOKEN_VARIABLE, withLoopbackToken } from '../shared/processes/loopback.ts';
import { toolPolicy } from '../shared/tools/limits.ts';
import { type Supervised, superviseInterface } from '../shared/turns/supervise.ts';
import type { LoadedSettings, McpRequest, ToolCall } from './control.ts';
import { Gate } from './gate.ts';
import { agentFlags, claudeEnvironment, HOOK_OPTIONS, instructionsOf, SETTINGS } from './start-up.ts';
import { serversFor, serveTools } from './tool-server.ts';

/** Null for a notification. `hungUp` fires if Claude Code stops waiting for the answer. */
type Route = (body: never, hungUp: AbortSignal) => Promise<object | null>;

/** Gives the server's origin. It lasts until `signal` fires. */
async function serve(routes: Map<string, Route>, token: string, signal: AbortSignal): Promise<string> {
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = routes.get(`${request.method} ${request.url}`);
    if (request.headers.authorization !== `Bearer ${token}`) return void response.writeHead(403).end();
    if (!route) return void response.writeHead(405).end();
    const hangUp = new AbortController();
    response.once('close', () => hangUp.abort());
    const reply = await route((await json(request)) as never, hangUp.signal);
    response.writeHead(reply ? 200 : 202, { 'content-type': 'application/json' }).end(reply && JSON.stringify(reply));
  }
  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  addAbortListener(signal, () => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function routesFor(handover: Supervised<Handover>, loadSettings: () => Promise<LoadedSettings>): Map<string, Route> {
  const policy = toolPolicy(handover.tools);
  const gate = new Gate(handover, policy, loadSettings);
  const tools = { ...handover, hasShell: policy.permits('bash'), schema: null, emit() {}, onAnswer() {} };
  /** By server and id. */
  const calls = new Map<string, AbortController>();

  async function mcp(server: string, request: McpRequest, hungUp: AbortSignal): Promise<object | null> {
    const { id, method, params } = request;
    if (method === 'notifications/cancelled') calls.get(`${server} ${params.requestId}`)?.abort();
    if (id === undefined) return null;
    const cancel = new AbortController();
    calls.set(`${server} ${id}`, cancel);
    const signal = AbortSignal.any([cancel.signal, hungUp]);
    const result = await serveTools({ ...tools, signal }, server, request).finally(() =>
      calls.delete(`${server} ${id}`),
    );
    return { jsonrpc: '2.0', id, result };
  }

  /** `/clear` and `/resume` move the user to another conversation. */
  async function prompted({ session_id: session, prompt }: Record<'session_id' | 'prompt', string>): Promise<object> {
    handover.emit({ type: 'session', session });
    handover.emit({ type: 'typed', text: prompt });
    return {};
  }

  async function answered({ last_assistant_message: delta }: { last_assistant_message?: string }): Promise<object> {
    if (delta) handover.emit({ type: 'text', delta });
    return {};
  }

  return new Map<string, Route>([
    ...serversFor(handover.pluginTools.specs).map((name): [string, Route] => [
      `POST /mcp/${name}`,
      mcp.bind(null, name),
    ]),
    ['POST /tool', (call: ToolCall) => gate.beforeTool(call)],
    ['POST /prompt', prompted],
    ['POST /answer', answered],
  ]);
}

/** How to open a conversation in Claude Code's interface, with the tools and the checks that its turns have. */
export async function openInterface(
  file: string,
  given: Handover,
  loadSettings: () => Promise<LoadedSettings>,
): Promise<Launch> {
  const handover = await superviseInterface(given);
  const token = randomUUID();
  const origin = await serve(routesFor(handover, loadSettings), token, handover.signal);
  const headers = { Authorization: `Bearer \${${TOKEN_VARIABLE}}` };
  const hook = (path: string, options?: object) => [
    { hooks: [{ type: 'http', url: origin + path, headers, allowedEnvVars: [TOKEN_VARIABLE], ...options }] },
  ];
  const hooks = { PreToolUse: hook('/tool', HOOK_OPTIONS), UserPromptSubmit: hook('/prompt'), Stop: hook('/answer') };
  const options = { type: 'http', headers, alwaysLoad: true, timeout: HOOK_OPTIONS.timeout * 1000 };
  const servers = serversFor(handover.pluginTools.specs).map((name) => [
    name,
    { ...options, url: `${origin}/mcp/${name}` },
  ]);
  const instructions = join(handover.stateDir, 'instructions.md');
  await writeFile(instructions, await instructionsOf(handover));

  return {
    file,
    args: [
      ...agentFlags(handover, toolPolicy(handover.tools)),
      `--resume=${handover.session}`,
      `--settings=${JSON.stringify({ ...SETTINGS, disableAllHooks: false, hooks })}`,
      `--mcp-config=${JSON.stringify({ mcpServers: Object.fromEntries(servers) })}`,
      `--append-system-prompt-file=${instructions}`,
      '--system-prompt-snapshot=off',
    ],
    env: withLoopbackToken(claudeEnvironment(handover.env, handover.cwd), token),
  };
}
