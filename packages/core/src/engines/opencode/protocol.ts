import type { ToolSpec } from '../shared/tools/plugins.ts';
import type { ToolResult } from '../shared/tools/tool-result.ts';

/** Where the plugin finds the host. */
export const SOCKET_VARIABLE = 'ZSW_PLUGIN_SOCKET';

/** What OpenCode fixes as it opens a directory. Only agents that agree on it share a process. */
export interface Equipment {
  hideSkills: boolean;
  pluginSpecs: ToolSpec[];
}

export const PLAIN: Equipment = { hideSkills: false, pluginSpecs: [] };

export interface ToolCall {
  tool: string;
  callId: string;
  args: Record<string, unknown>;
  /** What relative paths start from. */
  directory: string;
  /** The MCP servers, whose names start their tools' names. */
  servers: string[];
}

export interface Step {
  reason: string;
  cost: number;
  tokens: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

/** What the plugin asks of a turn. `session` is the turn's own, or that of one of its subagents. */
export interface TurnCalls {
  /** A user's message is about to be saved. `files` are those that OpenCode has read into it. */
  admit(session: string, messageId: string, files: string[]): Promise<{ system: string; hidden: string[] }>;
  /** The model is about to be called, on the conversation up to this message. */
  calling(session: string, messageId: string, keys: string[]): void;
  checkTool(session: string, call: ToolCall): Promise<void>;
  runCommand(session: string, call: ToolCall): Promise<string>;
  callPlugin(session: string, call: ToolCall): Promise<ToolResult>;
  stopCall(session: string, callId: string): void;
  stepEnded(session: string, step: Step): void;
  retrying(session: string, reason: string, at: number): void;
  failed(session: string, status: number | null): void;
}

/** A call that throws stops what OpenCode was about to do. */
export interface HostCalls {
  equipment(): Equipment;
  loaded(): void;
  adopt(session: string, parent: string): void;
  turn(name: keyof TurnCalls, ...args: unknown[]): unknown;
}

export interface PluginCalls {
  /** Answered after all that the plugin has sent so far. */
  flush(): void;
  deleteSession(directory: string, session: string): Promise<void>;
  /** A session, and a fork of it, work where it began. False if it is not in `directory` and cannot be moved there. */
  moveSession(directory: string, session: string): Promise<boolean>;
  /** Frees what OpenCode holds for a directory. */
  dispose(directory: string): Promise<void>;
}
