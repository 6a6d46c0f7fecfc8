// The tools that zsw itself gives Claude Code, as MCP servers on the control protocol.

import type { ToolSpec } from '../shared/tools/plugins.ts';
import {
  BACKGROUND,
  DEFAULT_TIMEOUT_SECONDS,
  MAX_REPORT_LENGTH,
  OUTSIDE_SANDBOX,
  runAndReport,
} from '../shared/tools/shell.ts';
import { textResult } from '../shared/tools/tool-result.ts';
import type { Supervised } from '../shared/turns/supervise.ts';
import type { Input, McpRequest } from './control.ts';

export const SERVER = 'zsw';
export const SHELL_TOOL = `mcp__${SERVER}__bash`;
export const ANSWER_TOOL = `mcp__${SERVER}__structured_output`;

const ALWAYS_LOAD = { 'anthropic/alwaysLoad': true };

const SHELL = {
  name: 'bash',
  description: `The Bash tool. Runs a command in a new bash shell, in the working directory, and gives the last ${MAX_REPORT_LENGTH} characters of its output. Directory changes and variables do not carry over to the next command. ${BACKGROUND}`,
  inputSchema: {
    type: 'object',
    properties: {
      command: { type: 'string' },
      timeout: { type: 'number', description: `In milliseconds. The default is ${DEFAULT_TIMEOUT_SECONDS * 1000}.` },
      outside_sandbox: OUTSIDE_SANDBOX,
    },
    required: ['command'],
  },
  _meta: ALWAYS_LOAD,
};

const answerTool = (inputSchema: object) => ({
  name: 'structured_output',
  description: 'Give your final answer. This ends your turn.',
  inputSchema,
  _meta: ALWAYS_LOAD,
});

export interface ToolServerParts
  extends Pick<Supervised, 'cwd' | 'schema' | 'guard' | 'pluginTools' | 'signal' | 'emit'> {
  hasShell: boolean;
  onAnswer(answer: Input): void;
}

async function runShell({ cwd, guard, signal, emit }: ToolServerParts, input: Input, callId: string) {
  const { text, failed } = await runAndReport(guard, {
    command: input.command,
    outsideSandbox: input.outside_sandbox,
    timeoutSeconds: Number(input.timeout) / 1000,
    cwd,
    signal,
    onOutput: (delta) => emit({ type: 'tool-output', callId, delta }),
  });
  return textResult(text, failed);
}

/** Claude Code puts a server's name before its tools' names, so each plugin is served under its own. */
export const serversFor = (specs: ToolSpec[]): string[] => [
  ...new Set([SERVER, ...specs.flatMap(({ name }) => name.split('__')[1] ?? [])]),
];

function listTools({ hasShell, schema, pluginTools }: ToolServerParts, server: string): unknown[] {
  if (server === SERVER) return [hasShell && SHELL, schema && answerTool(schema)].filter(Boolean);
  const prefix = `mcp__${server}__`;
  return pluginTools.specs
    .filter(({ name }) => name.startsWith(prefix))
    .map((spec) => ({ ...spec, name: spec.name.slice(prefix.length), _meta: ALWAYS_LOAD }));
}

async function callTool(parts: ToolServerParts, server: string, params: McpRequest['params']): Promise<object> {
  const { name, arguments: input = {}, _meta } = params;
  if (server !== SERVER) return parts.pluginTools.call(`mcp__${server}__${name}`, input, parts.signal);
  if (name === SHELL.name) return runShell(parts, input, _meta?.['claudecode/toolUseId'] ?? '');
  parts.onAnswer(input);
  return { ...textResult('Received.', false), _meta: { 'claude/endTurn': true } };
}

/** The result of one MCP request. */
export async function serveTools(parts: ToolServerParts, server: string, request: McpRequest): Promise<object> {
  const { method, params } = request;
  switch (method) {
    case 'initialize': {
      const serverInfo = { name: server, version: '1' };
      return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
    }
    case 'tools/list':
      return { tools: listTools(parts, server) };
    case 'tools/call':
      return callTool(parts, server, params);
    default:
      return {};
  }
}
