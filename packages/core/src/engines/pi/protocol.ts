import type { Connection, ModelCatalog } from '../../contract/index.ts';
import type { CommandLaunch, Guard, Refusal, ToolUse } from '../../system/guard.ts';
import type { Handover, HandoverEvent, Turn, TurnOutcome } from '../engine.ts';
import type { ToolSpec } from '../shared/tools/plugins.ts';
import type { ToolResult } from '../shared/tools/tool-result.ts';
import type { Supervised } from '../shared/turns/supervise.ts';

/** The part of a turn or a take-over that crosses to the worker. The environment is the worker's own. */
export function requestOf<Work extends Turn | Handover>(work: Supervised<Work>) {
  const {
    runId: _id,
    env: _env,
    guard: _guard,
    signal: _signal,
    emit: _emit,
    plugins: _plugins,
    pluginTools,
    ...rest
  } = work;
  return { ...rest, pluginSpecs: pluginTools.specs };
}

export type TurnRequest = Omit<Turn, 'runId' | 'runner' | 'env' | 'guard' | 'signal' | 'emit' | 'plugins'> & {
  pluginSpecs: ToolSpec[];
};

export type SessionRequest = Omit<TurnRequest, 'prompt' | 'maxTurns'>;

/** The host, as one turn in a worker sees it. */
export interface TurnHost extends Guard {
  callPlugin(tool: string, input: unknown): Promise<ToolResult>;
}

/** What the host asks of a worker. */
export interface WorkerCalls {
  /** Answers once pi has loaded. */
  ready(): void;
  models(): Promise<ModelCatalog>;
  resolveModel(name: string | null): Promise<string>;
  connect(connection: Connection): Promise<void>;
  runTurn(turn: number, request: TurnRequest): Promise<TurnOutcome>;
  /** Shows pi's own interface on the worker's terminal. The worker exits when the user leaves it. */
  converse(turn: number, request: SessionRequest): Promise<void>;
  steer(turn: number, text: string): boolean;
  abort(turn: number): void;
}

/** What a worker asks of the host: to hear a turn's events, and the methods of that turn's {@link TurnHost}. */
export interface HostCalls {
  emit(turn: number, events: HandoverEvent[]): void;
  checkTool(turn: number, use: ToolUse): Promise<Refusal | null>;
  prepareCommand(turn: number, command: string, outsideSandbox: string | null): Promise<CommandLaunch | Refusal>;
  finishCommand(turn: number, commandId: string, exitCode: number | null, outputTail: string): Promise<string | null>;
  callPlugin(turn: number, tool: string, input: unknown): Promise<ToolResult>;
}

/** Where a resident worker finds its channel. Standard output will not do, since extensions print to it. */
export const CHANNEL_FD = 3;
