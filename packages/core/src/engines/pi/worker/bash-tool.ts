import type { BashOperations, ToolDefinition } from '@earendil-works/pi-coding-agent';
import type { Guard } from '../../../system/guard.ts';
import type { EngineEvent } from '../../engine.ts';
import { runCommand } from './run-command.ts';
import { pi } from './sdk.ts';

const OUTPUT_TAIL_LENGTH = 4000;
/** pi saves all of a command's output to a temporary file, so an endless one would fill the disk. */
const MAX_OUTPUT_MB = 32;
const FLOODED = `The command was stopped after ${MAX_OUTPUT_MB} MB of output. Filter its output, or send it to a file.`;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const OUTSIDE_SANDBOX = {
  type: 'string',
  description:
    'Leave this out, unless the sandbox has blocked a command that the task needs. Then say why it must run outside the sandbox; the user will be asked.',
};

interface Call {
  callId: string;
  outsideSandbox: string | undefined;
  guard: Guard;
  emit(event: EngineEvent): void;
}

/** pi's tool formats and truncates the output. It knows a stop and a timeout by the messages thrown here. */
const guardedExec =
  ({ callId, outsideSandbox, guard, emit }: Call): BashOperations['exec'] =>
  async (command, cwd, { onData, signal, timeout }) => {
    const launch = await guard.prepareCommand(command, outsideSandbox);
    if ('refused' in launch) throw new Error(launch.refused);
    const timeoutMs = Math.min(Math.ceil((timeout ?? 0) * 1000), LONGEST_TIMEOUT_MS);
    const timer = timeoutMs > 0 ? AbortSignal.timeout(timeoutMs) : undefined;
    const flood = new AbortController();
    const decoder = new TextDecoder();
    let tail = '';
    let written = 0;
    const show = (bytes: Buffer): void => {
      onData(bytes);
      const delta = decoder.decode(bytes, { stream: true });
      tail = (tail + delta).slice(-OUTPUT_TAIL_LENGTH);
      emit({ type: 'tool-output', callId, delta });
    };
    const take = (bytes: Buffer): void => {
      written += bytes.length;
      if (written > MAX_OUTPUT_MB * 2 ** 20) flood.abort();
      else show(bytes);
    };

    const stop = AbortSignal.any([signal, timer, flood.signal].filter((source) => source !== undefined));
    const exitCode = await runCommand(launch, cwd, take, stop);
    const timedOut = timer?.aborted;
    if (signal?.aborted) throw new Error('aborted');
    const note = await guard.finishCommand(launch.commandId, exitCode, tail);
    if (note) show(Buffer.from(`\n${note}\n`));
    if (flood.signal.aborted) throw new Error(FLOODED);
    if (timedOut) throw new Error(`timeout:${timeout}`);
    return { exitCode };
  };

/** pi's bash tool, running what the guard makes of each command. */
export function createBashTool(cwd: string, commandPrefix: string | undefined, guard: Guard, emit: Call['emit']) {
  const define = (operations?: BashOperations) =>
    pi.createBashToolDefinition(cwd, { operations, commandPrefix, exposeSessionEnvironment: false }) as ToolDefinition;
  const base = define();
  const { properties } = base.parameters as { properties?: object };
  return {
    ...base,
    parameters: { ...base.parameters, properties: { ...properties, outside_sandbox: OUTSIDE_SANDBOX } },
    execute(callId, input, signal, _onUpdate, context) {
      const outsideSandbox = (input as { outside_sandbox?: string }).outside_sandbox?.trim() || undefined;
      const exec = guardedExec({ callId, outsideSandbox, guard, emit });
      return define({ exec }).execute(callId, input, signal, undefined, context);
    },
  } satisfies ToolDefinition;
}
