import type {
  Access,
  Connection,
  EngineCapabilities,
  EngineLogin,
  EngineStatus,
  Environment,
  Failure,
  JsonSchema,
  ModelCatalog,
  RunnerKind,
  Thinking,
  Usage,
} from '../contract/index.ts';
import type { TurnGuard } from '../system/guard.ts';
import type { Launch } from '../system/node.ts';

/** All that the rest of zsw learns from a turn while it runs. */
export type EngineEvent =
  /** What a later turn passes as `Turn.session`. Sent once the engine has the prompt: a turn that ends before is sent again. */
  | { type: 'session'; session: string }
  | { type: 'text' | 'thinking'; delta: string }
  /** One model call has ended. */
  | { type: 'usage'; usage: Usage }
  | { type: 'tool-start'; callId: string; name: string; subject: string; input: unknown }
  | { type: 'tool-output'; callId: string; delta: string }
  | { type: 'tool-end'; callId: string; output: string; failed: boolean }
  /** A steering message has entered the conversation. They enter in the order sent. */
  | { type: 'steered' }
  | { type: 'retry'; reason: string; delayMs: number; rateLimited: boolean }
  | { type: 'notice'; text: string }
  /** A line of the engine's own protocol, kept for diagnosis. It must hold no key. */
  | { type: 'raw'; line: string }
  /** For the terminal tab: a pty's output, or on a resident runner the agent's commands and their output. */
  | { type: 'terminal'; text: string };

/** Names as the user wrote them, in any engine's spelling. A null `allow` is unrestricted. */
export interface ToolLimits {
  allow: string[] | null;
  deny: string[];
}

/** An MCP server on standard input and output. */
export interface Plugin {
  /** Lower-case letters, digits and single hyphens. Its tools are named `mcp__<name>__<tool>`. */
  name: string;
  command: string;
  args: string[];
  /** Added to the run's environment. */
  env: Record<string, string>;
}

export interface Turn {
  runId: string;
  runner: RunnerKind;
  cwd: string;
  /** An existing folder for the engine's own files about this run. */
  stateDir: string;
  env: Environment;
  prompt: string;
  /** The conversation to continue, or with `fork` to continue a copy of. */
  session: string | null;
  fork: boolean;
  /** As `Engine.resolveModel` gave it. */
  model: string;
  thinking: Thinking | null;
  /** Added to the system prompt. */
  instructions: string | null;
  tools: ToolLimits;
  /** Keeps every skill that the engine finds by itself from the model. Those that it may use are in `instructions`. */
  hideSkills: boolean;
  /** Started in `cwd` for this turn, and offered to no other agent. */
  plugins: Plugin[];
  /** Model calls allowed in this turn. */
  maxTurns: number | null;
  /** Offers a tool with these parameters. Any call to it ends the turn; the caller validates the arguments. */
  schema: JsonSchema | null;
  /** Whether the project's own engine settings and extensions may load. */
  projectTrusted: boolean;
  /** Enforced by `guard`. An engine with a gate or sandbox of its own also sets that to match. */
  access: Access;
  guard: TurnGuard;
  /** Stops the turn, within seconds even if the engine hangs. */
  signal: AbortSignal;
  emit(event: EngineEvent): void;
}

export interface TurnOutcome {
  /** The last thing that the model said, however the turn ended. */
  text: string;
  /** The arguments of the schema tool, if it was called. */
  structured?: unknown;
  /** Null for a turn that finished or was stopped by its signal. */
  failure: Failure | null;
  /** With `rate_limited`: when the provider said that the limit resets. */
  retryAt?: number;
}

export interface RunningTurn {
  /** Never rejects. After a stop or a crash it settles once the turn's processes are gone. */
  outcome: Promise<TurnOutcome>;
  /** False if it is too late. A message that was taken but never reported as `steered` did not reach the model. */
  steer(text: string): Promise<boolean>;
  resize(columns: number, rows: number): void;
}

/** `typed` is a message of the user's. */
export type HandoverEvent = EngineEvent | { type: 'typed'; text: string };

/**
 * A saved conversation that the user wants to have in the engine's own interface. No turn of it is running.
 * `guard` serves until `signal` fires, which is when the interface has ended. `emit` is for an engine that can tell
 * what was said there, or that the user moved to another `session`.
 */
export type Handover = Omit<Turn, 'runner' | 'prompt' | 'session' | 'fork' | 'maxTurns' | 'schema' | 'emit'> & {
  session: string;
  emit(event: HandoverEvent): void;
};

export type Probe = Pick<EngineStatus, 'version' | 'runners' | 'problem'>;

/** An engine keeps nothing of a run in memory between turns. */
export interface Engine {
  readonly id: string;
  readonly capabilities: EngineCapabilities;
  /** Its file tools open files before the guard hears of them, so a workspace must hold all of its own from the start. */
  readonly readsUnchecked?: true;
  /** The program's file, found without starting anything. Null if it is bundled or missing. */
  locate(env: Environment): string | null;
  /** Whether it can run here. This calls no model, and may throw a `ZswError` in place of giving a `problem`. */
  probe(env: Environment): Promise<Probe>;
  login(env: Environment): Promise<EngineLogin>;
  models(env: Environment): Promise<ModelCatalog>;
  /** The full name of a model, an alias or the default. Throws `no_model` or `model_not_found`. */
  resolveModel(name: string | null, env: Environment): Promise<string>;
  /** Throws `tool_not_supported` for limits that it could not enforce. */
  checkTools(tools: ToolLimits): void;
  connect?(connection: Connection, env: Environment): Promise<void>;
  startTurn(turn: Turn): RunningTurn;
  /**
   * With the `takeOver` capability: lets go of the conversation, and says how to start the interface, which zsw runs
   * on a terminal in `cwd`. It keeps to the run's access level, tool limits and trust. A later turn sees what was said.
   */
  takeOver?(handover: Handover): Promise<Launch>;
  /** For an engine that keeps conversations outside `stateDir`. One that is gone already is no error. */
  deleteSession?(session: string, env: Environment): Promise<void>;
  close(): Promise<void>;
}
