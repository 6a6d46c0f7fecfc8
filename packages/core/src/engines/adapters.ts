import type { EngineSettings } from '../contract/index.ts';
import { ClaudeEngine } from './claude/index.ts';
import { CodexEngine } from './codex/index.ts';
import type { Engine } from './engine.ts';
import { PiEngine } from './pi/index.ts';

/** `settings` gives `engines.<id>` as it is at the moment of asking. */
export type Adapter = (id: string, settings: () => EngineSettings) => Engine;

export const BUILT_IN = new Map<string, Adapter>([
  ['pi', () => new PiEngine()],
  ['claude', (_id, settings) => new ClaudeEngine(settings)],
  ['codex', (id, settings) => new CodexEngine(id, settings)],
]);

/** The adapter for an engine that the settings define. */
export function customAdapter(_settings: EngineSettings): Adapter | null {
  return null;
}
