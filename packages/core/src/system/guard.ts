import type { Environment } from '../contract/index.ts';

export type ToolUse =
  /** `path` is absolute, exactly as the tool will open it. A `search` reads everything below it. */
  | { action: 'read' | 'search' | 'write'; path: string }
  /** A tool whose effects zsw cannot know, such as an extension's. */
  | { action: 'other'; tool: string };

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
}

/** The two gates of one run's access level. Any method may wait for the user. */
export interface Guard {
  /** Null lets the call go ahead. */
  checkTool(use: ToolUse): Promise<Refusal | null>;
  /** How to spawn a shell command in the run's directory. `outsideSandbox` is the agent's reason to want that. */
  prepareCommand(command: string, outsideSandbox?: string): Promise<CommandLaunch | Refusal>;
  /** Called once the command has exited. Gives a note for the model if the sandbox got in the command's way. */
  finishCommand(commandId: string, exitCode: number | null, outputTail: string): Promise<string | null>;
}
