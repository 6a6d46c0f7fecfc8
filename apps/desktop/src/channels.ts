import type { ConnectionState, DesktopShell, Preferences, ShellCommand } from '@zsw/ui/shell';

/** What the page may ask of the main process. */
export interface Requests extends Pick<DesktopShell, 'openPath' | 'takeIncidents'> {
  /** Gives the `Outcome` as JSON. */
  call(name: string, input: unknown): Promise<string>;
  /** Answered by a `connection` event, so that it cannot overtake a later one. */
  reportConnection(): void;
  pickDirectory(): Promise<string | null>;
  getPreferences(): Partial<Preferences>;
  setPreferences(changes: Partial<Preferences>): void;
}

/** What the main process tells the page. */
export interface Events {
  /** A `FeedEvent` as JSON. */
  feed: string;
  connection: ConnectionState;
  command: ShellCommand;
}

/** Begins the renderer's argument that holds the launch directory, percent-encoded. */
export const LAUNCH_DIRECTORY_FLAG = '--zsw-launch-directory=';
