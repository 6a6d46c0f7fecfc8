// The tools that zsw itself gives Claude Code, as an MCP server on the control protocol.
import type { Turn } from '../engine.ts';
import { OUTSIDE_SANDBOX, runGuarded } from '../shell-tool.ts';
import type { Input, McpRequest } from './protocol.ts';

export const SERVER = 'zsw';
export const SHELL_TOOL = `mcp__${SERVER}__bash`;
export const ANSWER_TOOL = `mcp__${SERVER}__structured_output`;

const DEFAULT_TIMEOUT_MS = 600_000;
/** As much as Claude Code's own shell tool shows the model. */
const MAX_OUTPUT_LENGTH = 30_000;
const ALWAYS_LOAD = { 'anthropic/alwaysLoad': true };

const SHELL = {
  name: 'bash',
  description: `The Bash tool. Runs a command in a new bash shell, in the working directory, and gives the last ${MAX_OUTPUT_LENGTH} characters of its output. Directory changes and variables do not carry over to the next command.`,
  inputSchema: {
    type: 'object',
    properties: {
      command: { type: 'string' },
      timeout: { type: 'number', description: `In milliseconds. The default is ${DEFAULT_TIMEOUT_MS}.` },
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

const said = (text: string, isError = false) => ({ content: [{ type: 'text', text }], isError });

export interface ToolServerParts extends Pick<Turn, 'cwd' | 'schema' | 'signal' | 'emit'> {
  guard: Parameters<typeof runGuarded>[0];
  hasShell: boolean;
  onAnswer(answer: Input): void;
}

async function runShell({ cwd, guard, signal, emit }: ToolServerParts, input: Input, callId: string) {
  const { command, timeout, outside_sandbox: reason } = input;
  if (typeof command !== 'string') return said('Give the command as a string.', true);
  const timeoutSeconds = (Number(timeout) > 0 ? Number(timeout) : DEFAULT_TIMEOUT_MS) / 1000;
  let output = '';
  let wasCut = false;
  const onOutput = (delta: string): void => {
    wasCut ||= output.length + delta.length > MAX_OUTPUT_LENGTH;
    output = (output + delta).slice(-MAX_OUTPUT_LENGTH);
    emit({ type: 'tool-output', callId, delta });
  };
  const outsideSandbox = typeof reason === 'string' ? reason : undefined;
  const problem = await runGuarded(guard, { command, cwd, outsideSandbox, timeoutSeconds, signal, onOutput }).then(
    ({ exitCode, timedOut }) => {
      if (timedOut) return `Command timed out after ${timeoutSeconds} seconds`;
      return exitCode === 0 ? '' : `Command exited with code ${exitCode}`;
    },
    (error: Error) => error.message,
  );
  const parts = [wasCut && '[Earlier output is left out.]', output.toWellFormed().trimEnd(), problem];
  return said(parts.filter(Boolean).join('\n') || '(no output)', problem !== '');
}

/** The result of one MCP request. */
export async function serveTools(parts: ToolServerParts, { method, params }: McpRequest): Promise<object> {
  switch (method) {
    case 'initialize': {
      const serverInfo = { name: SERVER, version: '1' };
      return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
    }
    case 'tools/list':
      return { tools: [parts.hasShell && SHELL, parts.schema && answerTool(parts.schema)].filter(Boolean) };
    case 'tools/call':
      if (params.name === SHELL.name)
        return runShell(parts, params.arguments ?? {}, params._meta?.['claudecode/toolUseId'] ?? '');
      parts.onAnswer(params.arguments ?? {});
      return { ...said('Received.'), _meta: { 'claude/endTurn': true } };
    default:
      return {};
  }
}
