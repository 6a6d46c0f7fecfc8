import type { ToolSpec } from '../../shared/tools/plugins.ts';
import { BACKGROUND, DEFAULT_TIMEOUT_SECONDS, OUTSIDE_SANDBOX, WORKDIR } from '../../shared/tools/shell.ts';
import { textOf } from '../../shared/turns/text-parts.ts';
import type { ToolCall } from '../protocol.ts';
import { ask } from './host.ts';

export type Args = ToolCall['args'];
type CallOf = (tool: string, callId: string, args: Args) => ToolCall;
type Execution = { sessionID: string; callID: string; abort: AbortSignal; ask(request: object): Promise<void> };

const SHELL_PARAMETERS = {
  type: 'object',
  required: ['command'],
  properties: {
    command: { type: 'string', description: `A bash command line. ${BACKGROUND}` },
    workdir: WORKDIR,
    timeout: { type: 'number', description: `In milliseconds. The default is ${DEFAULT_TIMEOUT_SECONDS * 1000}.` },
    outside_sandbox: OUTSIDE_SANDBOX,
  },
};

/** Has the host stop a call that OpenCode gives up on. */
function stoppable<Result>({ sessionID, callID, abort }: Execution, start: () => Promise<Result>): Promise<Result> {
  abort.throwIfAborted();
  const stop = (): void => void ask('stopCall', sessionID, callID).catch(() => {});
  abort.addEventListener('abort', stop);
  return start().finally(() => abort.removeEventListener('abort', stop));
}

/** Takes the place of OpenCode's own. */
const shellTool = (callOf: CallOf) => ({
  description: 'Runs a command in a fresh shell, and gives its output. Use the file tools to read and edit.',
  args: SHELL_PARAMETERS.properties,
  async execute(args: Args, call: Execution) {
    // Applies the user's own rules for commands.
    await call.ask({ permission: 'bash', patterns: [args.command], always: [], metadata: {} });
    return stoppable(call, () => ask('runCommand', call.sessionID, callOf('bash', call.callID, args)));
  },
});

const pluginTool = ({ name, description }: ToolSpec, callOf: CallOf) => ({
  description,
  args: {},
  async execute(args: Args, call: Execution) {
    const start = () => ask('callPlugin', call.sessionID, callOf(name, call.callID, args));
    const { content, isError } = await stoppable(call, start);
    const output = textOf(content);
    if (isError) throw new Error(output);
    const attachments = content
      .filter((part) => part.type === 'image')
      .map(({ mimeType: mime, data }) => ({ type: 'file', mime, url: `data:${mime};base64,${data}` }));
    return { output, attachments };
  },
});

/** The hooks that offer the tools which the host runs: zsw's shell, and those of a package's plugins. */
export const createTools = (specs: ToolSpec[], callOf: CallOf) => ({
  tool: { ...Object.fromEntries(specs.map((spec) => [spec.name, pluginTool(spec, callOf)])), bash: shellTool(callOf) },

  async 'tool.definition'({ toolID }: { toolID: string }, definition: { jsonSchema?: object }) {
    if (toolID === 'bash') definition.jsonSchema = SHELL_PARAMETERS;
    for (const { name, inputSchema } of specs) if (name === toolID) definition.jsonSchema = inputSchema;
  },
});
