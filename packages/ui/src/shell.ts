import type { CallInput, CallName, CallOutput, Failure, FeedEvent } from '@zsw/core/contract';

/** A failure travels as a value, because an error loses its fields in Electron's context bridge. */
export type Outcome<Value> = { value: Value } | { failure: Failure };

export type ConnectionState = 'connecting' | 'connected' | Failure;

/** What the page remembers between launches. */
export interface Preferences {
  /** The shell applies this. */
  theme: 'system' | 'light' | 'dark';
  language: 'system' | 'en' | 'zh-CN';
  /** Unsent text, by the box or form that it belongs to. */
  drafts: Record<string, string>;
  /** Widths in pixels, by pane. */
  panes: Record<string, number>;
  diffLayout: 'unified' | 'split';
  /** By run: the version of its changes that the user saw last, and the one before that. */
  looks: Record<string, { seen: string; before?: string }>;
}

/** The screens that are opened by name alone. */
export type ScreenName = 'overview' | 'new-run' | 'review' | 'history' | 'usage' | 'library' | 'settings';

/** What a menu item or a notification asks the page to show. */
export type ShellCommand = { name: ScreenName | 'palette' | 'shortcuts' } | { name: 'run'; id: string };

type StopListening = () => void;

export type Incident = 'page-crashed' | 'page-out-of-memory' | 'app-crashed' | 'no-profile';

/** All that the page needs of what it runs in: the desktop app, or a browser. */
export interface Shell {
  /** `darwin` where the command key is ⌘. */
  platform: string;
  /** Where the app was started from, or null when that says nothing, as from the Dock. Known once connected. */
  launchDirectory: string | null;
  invoke<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Outcome<CallOutput<Name>>>;
  onFeed(listener: (event: FeedEvent) => void): StopListening;
  /** Reports the current state, then each change. Watches do not outlive a connection. */
  onConnection(listener: (state: ConnectionState) => void): StopListening;
  /** Null if the user cancels. */
  pickDirectory(): Promise<string | null>;
  preferences: {
    /** Those that were ever set. */
    get(): Promise<Partial<Preferences>>;
    /** Replaces the given keys. */
    set(changes: Partial<Preferences>): Promise<void>;
  };
}

/** What the desktop app's preload script exposes as `window.zsw`. */
export interface DesktopShell extends Shell {
  onCommand(listener: (command: ShellCommand) => void): StopListening;
  /** What went wrong before this page was loaded. A crash is given once. */
  takeIncidents(): Promise<Incident[]>;
  /** Opens an absolute path in the user's editor, or selects it in the file manager. */
  openPath(path: string, where: 'editor' | 'folder'): Promise<Outcome<void>>;
}
