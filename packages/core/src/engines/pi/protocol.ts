import type { Connection, ModelCatalog } from '../../contract/index.ts';
import type { CommandLaunch, Refusal, ToolUse } from '../../system/guard.ts';
import type { HandoverEvent, Turn, TurnOutcome } from '../engine.ts';

/** The part of a turn that crosses to the worker. The environment is the worker's own. */
export type TurnRequest = Omit<Turn, 'runId' | 'runner' | 'env' | 'guard' | 'signal' | 'emit'>;

export type SessionRequest = Omit<TurnRequest, 'prompt' | 'maxTurns'>;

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

/** What a worker asks of the host: to hear a turn's events, and the methods of that turn's guard. */
export interface HostCalls {
  emit(turn: number, events: HandoverEvent[]): void;
  checkTool(turn: number, use: ToolUse): Promise<Refusal | null>;
  prepareCommand(turn: number, command: string, outsideSandbox: string | null): Promise<CommandLaunch | Refusal>;
  finishCommand(turn: number, commandId: string, exitCode: number | null, outputTail: string): Promise<string | null>;
}

/** Where a resident worker finds its channel. Standard output will not do, since extensions print to it. */
export const CHANNEL_FD = 3;
