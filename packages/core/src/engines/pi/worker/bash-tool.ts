import type { BashOperations, ToolDefinition } from '@earendil-works/pi-coding-agent';
import type { Guard } from '../../../system/guard.ts';
import type { EngineEvent } from '../../engine.ts';
import { BACKGROUND, OUTSIDE_SANDBOX, runGuarded } from '../../shared/tools/shell.ts';
import { pi } from './sdk.ts';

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
    const onOutput = (delta: string, bytes: Buffer): void => {
      onData(bytes);
      emit({ type: 'tool-output', callId, delta });
    };
    const call = { command, cwd, outsideSandbox, timeoutSeconds: timeout, signal, onOutput };
    const { exitCode, timedOut } = await runGuarded(guard, call);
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
    description: `${base.description} ${BACKGROUND}`,
    parameters: { ...base.parameters, properties: { ...properties, outside_sandbox: OUTSIDE_SANDBOX } },
    execute(callId, input, signal, _onUpdate, context) {
      const outsideSandbox = (input as { outside_sandbox?: string }).outside_sandbox;
      const exec = guardedExec({ callId, outsideSandbox, guard, emit });
      return define({ exec }).execute(callId, input, signal, undefined, context);
    },
  } satisfies ToolDefinition;
}
