// What zsw reads of the app-server's answers to its calls.

interface Config {
  model?: string | null;
  model_provider?: string | null;
  model_providers?: Record<string, { env_key?: string | null }>;
  mcp_servers?: Record<string, unknown>;
}

export interface Model {
  model: string;
  displayName: string;
  hidden: boolean;
  isDefault: boolean;
  supportedReasoningEfforts: { reasoningEffort: string }[];
}

export interface OpenedThread {
  thread: { id: string };
  activePermissionProfile: { id: string } | null;
}

/** What each call answers. */
export interface Results {
  initialize: object;
  'account/read': { account: object | null; requiresOpenaiAuth: boolean };
  'config/read': { config: Config; layers: { name: { type: string }; config: Config }[] | null };
  'model/list': { data: Model[] };
  'skills/list': { data: { skills: { path: string }[] }[] };
  'thread/start': OpenedThread;
  'thread/resume': OpenedThread;
  'thread/fork': OpenedThread;
  'thread/delete': object;
  'thread/unsubscribe': { status: 'unsubscribed' | 'notLoaded' | 'notSubscribed' };
  'turn/start': object;
  'turn/steer': object;
  'turn/interrupt': object;
}
