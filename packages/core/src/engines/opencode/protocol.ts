import type { ToolSpec } from '../shared/tools/plugins.ts';
import type { ToolResult } from '../shared/tools/tool-result.ts';

/** Where the plugin finds the host. */
export const SOCKET_VARIABLE = 'ZSW_PLUGIN_SOCKET';
/** Set for turns, and not for OpenCode's interface, where the user answers its requests. */
export const UNATTENDED_VARIABLE = 'ZSW_UNATTENDED';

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

/** What each message to the model carries: an addition to the system prompt, and the tools to leave out. */
export interface Briefing {
  system: string;
  hidden: string[];
}

/** The events, and the kinds of message part, that the plugin passes on. */
export const PROGRESS_EVENTS = ['session.status', 'session.error', 'session.compacted', 'step-finish', 'text'];

/** What the plugin asks of a turn. `session` is the turn's own, or that of one of its subagents. */
export interface TurnCalls {
  /** A user's message is about to be saved. `files` are those that OpenCode has read into it. */
  admit(session: string, messageId: string, files: string[]): Promise<void>;
  briefing(session: string): Promise<Briefing>;
  /** The model is about to be called, on the conversation up to this message. */
  calling(session: string, messageId: string, keys: string[]): void;
  checkTool(session: string, call: ToolCall): Promise<void>;
  runCommand(session: string, call: ToolCall): Promise<string>;
  callPlugin(session: string, call: ToolCall): Promise<ToolResult>;
  stopCall(session: string, callId: string): void;
  /** One of `PROGRESS_EVENTS`, as OpenCode gave it. */
  hear(session: string, event: unknown): void;
  /** OpenCode waits for something that will not come. */
  stuck(session: string): void;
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
  /** Makes a directory that was disposed of safe to work in again. */
  reopen(directory: string): Promise<void>;
}
