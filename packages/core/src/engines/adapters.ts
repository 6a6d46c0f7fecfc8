import type { EngineSettings } from '../contract/index.ts';
import { AcpEngine } from './acp/index.ts';
import { ClaudeEngine } from './claude/index.ts';
import { CodexEngine } from './codex/index.ts';
import { CommandEngine } from './command/index.ts';
import type { Engine } from './engine.ts';
import { OpenCodeEngine } from './opencode/index.ts';
import { PiEngine } from './pi/index.ts';
import { ZcodeEngine } from './zcode/index.ts';

/** `settings` gives `engines.<id>` as it is at the moment of asking. */
export type Adapter = (id: string, settings: () => EngineSettings) => Engine;

export const BUILT_IN = new Map<string, Adapter>([
  ['pi', () => new PiEngine()],
  ['claude', (_id, settings) => new ClaudeEngine(settings)],
  ['codex', (_id, settings) => new CodexEngine(settings)],
  ['opencode', (_id, settings) => new OpenCodeEngine(settings)],
  ['zcode', (_id, settings) => new ZcodeEngine(settings)],
]);

const commandAdapter: Adapter = (id, settings) => new CommandEngine(id, settings);
const acpAdapter: Adapter = (id, settings) => new AcpEngine(id, settings);

/** The adapter for an engine that the settings define. */
export function customAdapter({ command, acp }: EngineSettings): Adapter | null {
  if (command) return commandAdapter;
  return acp ? acpAdapter : null;
}
