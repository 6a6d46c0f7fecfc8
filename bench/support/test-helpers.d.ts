// The helpers in e2e/support have no annotations. The type check sees this, the part that is used here, in their place.
import type { ElectronApplication, Page } from '@playwright/test';
import type { Client } from '@zsw/core/client';
import type { Environment } from '@zsw/core/contract';
import type { ModelRequest } from '@zsw/scripted-model';

export const CLI: string;

export function createWorld(options: object): Promise<{
  home: { path: string; env: Environment; write(files: object): void; git(cwd: string, ...args: string[]): string };
  model: { requests: ModelRequest[] };
  repo: string;
  connect(): Promise<Client>;
  dispose(): Promise<void>;
}>;

export function appEnvironment(world: object): Environment;

export function openApp(world: object): Promise<{
  electron: ElectronApplication;
  page: Page;
  pid: number;
  pageErrors: Error[];
  quit(): Promise<void>;
}>;

export function evaluateInHost(electron: ElectronApplication, source: string): Promise<number>;

export function runOnClaudeCode(
  script: string,
  options: object,
): Promise<{ ms: number; result: unknown; logs: string[] }>;

export function sleeper(): { command: string; count(): number };

export interface EngineSetup {
  id: string;
  settings: { path: string };
}

export const pi: EngineSetup;
export const claude: EngineSetup;
export const codex: EngineSetup;
export const opencode: EngineSetup;
