import type { Environment } from '../contract/index.ts';
import type { Launch } from './node.ts';

export type ToolUse =
  /** `path` is absolute, exactly as the tool will open it. A `search` reads everything below it. */
  | { action: 'read' | 'search' | 'write'; path: string }
  /** A tool whose effects zsw cannot know, such as an extension's. `engineAsks` if the engine itself wants a yes. */
  | { action: 'other'; tool: string; engineAsks?: true };

export interface Refusal {
  /** Addressed to the model. */
  refused: string;
}

export interface CommandLaunch {
  /** For {@link Guard.finishCommand}. */
  commandId: string;
  file: string;
  args: string[];
  env: Environment;
  /** For what its background processes print once it has ended. Commands can read this file, but not change it. */
  backgroundLog: string;
}

/** The two gates of one run's access level. Any method may wait for the user. */
export interface Guard {
  /** Null lets the call go ahead. */
  checkTool(use: ToolUse): Promise<Refusal | null>;
  /** How to spawn a shell command in the run's directory. `outsideSandbox` is the agent's reason to want that. */
  prepareCommand(command: string, outsideSandbox?: string): Promise<CommandLaunch | Refusal>;
  /** Called once the command has exited, or with null if that is unknown. Gives a note for the model if the sandbox got in the command's way. */
  finishCommand(commandId: string, exitCode: number | null, outputTail: string): Promise<string | null>;
}

/** What an engine needs beyond what the run's commands get. Paths are absolute, or start with `~`. */
export interface EngineNeeds {
  /** Its own files and folders, which it may read and write at every access level. Missing ones are made as folders. */
  state: string[];
  /** Its settings and logins, which it may read but not change. */
  settings: string[];
  /** The variables that hold its keys. */
  passEnv: string[];
}

export interface TurnGuard extends Guard {
  /** The real paths that exist and are hidden from the run, for an engine whose tools read without asking. */
  unreadable(): string[];
  /**
   * How to spawn an engine that has no sandbox of its own, whole inside zsw's and with the network open.
   * `launch.env` is added to the run's environment. Throws `access_denied` if there is no sandbox and the user says no.
   */
  prepareEngine(launch: Launch, needs: EngineNeeds): Promise<Launch>;
}
