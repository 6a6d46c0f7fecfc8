import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Settings } from '../contract/index.ts';
import { replaceFile } from '../system/files.ts';
import { checkSettings, readSettingsJson } from './json-file.ts';

const { defaultEngine, engineRouting, maxConcurrent } = Settings.shape;

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino}:${stats?.ctimeMs}:${stats?.size}`;
}

/** The three keys that pi's subagent extension shares with us. As in pi, a malformed value counts as absent. */
function inheritedFrom(piFile: string): object {
  let values: Record<string, unknown>;
  try {
    values = Object(readSettingsJson(piFile));
  } catch {
    return {};
  }
  const usable = Object.entries({ defaultEngine, engineRouting, maxConcurrent }).filter(
    ([key, schema]) => schema.safeParse(values[key]).success,
  );
  return Object.fromEntries(usable.map(([key]) => [key, values[key]]));
}

/** The user's config.json, read again whenever it has changed. */
export class SettingsStore {
  readonly file: string;
  readonly #piFile: string;
  #cached: { stamp: string; settings: Settings } | null = null;

  constructor(file: string, env: NodeJS.ProcessEnv) {
    this.file = file;
    const piDir = env.PI_CODING_AGENT_DIR || join(env.HOME || homedir(), '.pi', 'agent');
    this.#piFile = join(piDir, 'subagents', 'config.json');
  }

  /** Throws `invalid_settings`, naming the file and the key. */
  read(): Settings {
    const stamp = stampOf(this.file) + stampOf(this.#piFile);
    if (this.#cached?.stamp !== stamp) {
      const own = readSettingsJson(this.file);
      checkSettings(Settings, own, this.file);
      this.#cached = { stamp, settings: Settings.parse({ ...inheritedFrom(this.#piFile), ...Object(own) }) };
    }
    return this.#cached.settings;
  }

  update(changes: Record<string, unknown>): void {
    const updated = { ...Object(readSettingsJson(this.file)), ...changes };
    checkSettings(Settings, updated, this.file);
    // People link this file into their dotfiles, and the link must survive.
    replaceFile(existsSync(this.file) ? realpathSync(this.file) : this.file, `${JSON.stringify(updated, null, 2)}\n`);
  }
}
