import type { PluginTools } from '../shared/tools/plugins.ts';
import {
  BACKGROUND,
  DEFAULT_TIMEOUT_SECONDS,
  inWorkdir,
  OUTSIDE_SANDBOX,
  runAndReport,
  WORKDIR,
} from '../shared/tools/shell.ts';
import { subjectOf } from '../shared/tools/subject.ts';
import { type ToolResult, textOfResult, textResult } from '../shared/tools/tool-result.ts';
import type { Supervised } from '../shared/turns/supervise.ts';
import type { Toolset } from './tools.ts';

/**
 * zsw runs the agent's commands, as it does pi's. Under a run's rules Codex's own sandbox is slow to build, and lets
 * no command reach the network, even one that the user has approved. Codex keeps the name `exec_command` for
 * itself, even with its shell switched off.
 */
const HOST_SHELL = {
  type: 'function',
  name: 'zsw_shell',
  description: `Runs a command in a new bash shell, in the working directory, and gives its output once it has ended. ${BACKGROUND}`,
  inputSchema: {
    type: 'object',
    properties: {
      command: { type: 'string' },
      workdir: WORKDIR,
      timeout: { type: 'number', description: `In seconds. The default is ${DEFAULT_TIMEOUT_SECONDS}.` },
      outside_sandbox: OUTSIDE_SANDBOX,
    },
    required: ['command'],
  },
};

/** A thread keeps those that it was started with. Codex reserves `mcp__` for servers of its own. */
export const hostTools = ({ shell }: Toolset, { specs }: PluginTools): object[] => [
  ...(shell ? [HOST_SHELL] : []),
  ...specs.map((spec) => ({ ...spec, type: 'function', name: spec.name.replace(/^mcp__/, 'zsw__') })),
];

export const HOST_SHELL_ADVICE = `There is no exec_command here: read files and run commands with ${HOST_SHELL.name}. The file system may be described to you as read-only, but that does not bind it or apply_patch. Work as usual, and you will be told if something is refused.`;

export interface ToolContext extends Pick<Supervised, 'cwd' | 'guard' | 'pluginTools' | 'signal' | 'emit'> {
  toolset: Toolset;
}

/** Codex's models learnt `exec_command`, and one that calls tools from code is held to no schema: it may write `cmd`. */
function shellInput(written: unknown, cwd: string): object {
  const { cmd, command = cmd, workdir, ...rest } = Object(written);
  return { command: inWorkdir(command, workdir, cwd), ...rest };
}

async function runShell(callId: string, input: unknown, context: ToolContext): Promise<ToolResult> {
  const { guard, cwd, signal, emit, toolset } = context;
  const { command, timeout: timeoutSeconds, outside_sandbox: outsideSandbox } = Object(input);
  if (!toolset.shell) return textResult('You may not run commands.', true);
  const refusal = typeof command === 'string' && toolset.policy.refuseCommand(command);
  if (refusal) return textResult(refusal, true);
  const onOutput = (delta: string): void => emit({ type: 'tool-output', callId, delta });
  const { text, failed } = await runAndReport(guard, {
    command,
    outsideSandbox,
    timeoutSeconds,
    cwd,
    signal,
    onOutput,
  });
  return textResult(text, failed);
}

async function runPlugin(
  tool: string,
  input: unknown,
  { guard, pluginTools, signal }: ToolContext,
): Promise<ToolResult> {
  const refusal = await guard.checkTool({ action: 'other', tool });
  return refusal ? textResult(refusal.refused, true) : pluginTools.call(tool, input, signal);
}

export async function runHostTool(
  callId: string,
  tool: string,
  written: unknown,
  context: ToolContext,
): Promise<object> {
  const isShell = tool === HOST_SHELL.name;
  const input = isShell ? shellInput(written, context.cwd) : written;
  const name = isShell ? 'bash' : tool.replace(/^zsw__/, 'mcp__');
  context.emit({ type: 'tool-start', callId, name, subject: subjectOf(input), input });
  const result = await (isShell ? runShell(callId, input, context) : runPlugin(name, input, context));
  context.emit({ type: 'tool-end', callId, output: textOfResult(result), failed: result.isError });
  const contentItems = result.content.map((part) =>
    part.type === 'text'
      ? { type: 'inputText', text: part.text }
      : { type: 'inputImage', imageUrl: `data:${part.mimeType};base64,${part.data}` },
  );
  return { success: !result.isError, contentItems };
}
