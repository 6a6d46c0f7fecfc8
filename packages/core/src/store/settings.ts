import { join } from 'node:path';
import { Settings } from '../contract/index.ts';
import { replaceUserFile, revisionOf } from '../system/files.ts';
import { piFolderOf } from '../system/home.ts';
import { checkSettings, readSettingsJson } from './json-file.ts';

const { defaultEngine, engineRouting, maxConcurrent } = Settings.shape;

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

/** As everywhere else, a built-in engine may be named in any letter case. Its id is in lower case. */
function withEngineIds(settings: Settings): Settings {
  const engines = Object.entries(settings.engines).map(([name, engine]) => {
    const isKept = engine.command || engine.acp || Object.hasOwn(settings.engines, name.toLowerCase());
    return [isKept ? name : name.toLowerCase(), engine];
  });
  return { ...settings, engines: Object.fromEntries(engines) };
}

/** The user's config.json, read again whenever it has changed. */
export class SettingsStore {
  readonly file: string;
  readonly #piFile: string;
  #cached: { stamp: string; settings: Settings } | null = null;

  constructor(file: string, env: NodeJS.ProcessEnv) {
    this.file = file;
    this.#piFile = join(piFolderOf(env), 'subagents', 'config.json');
  }

  /** Throws `invalid_settings`, naming the file and the key. */
  read(): Settings {
    const stamp = revisionOf([this.file, this.#piFile]);
    if (this.#cached?.stamp !== stamp) {
      const own = readSettingsJson(this.file);
      checkSettings(Settings, own, this.file);
      const settings = Settings.parse({ ...inheritedFrom(this.#piFile), ...Object(own) });
      this.#cached = { stamp, settings: withEngineIds(settings) };
    }
    return this.#cached.settings;
  }

  update(changes: Record<string, unknown>): void {
    const updated = { ...Object(readSettingsJson(this.file)), ...changes };
    checkSettings(Settings, updated, this.file);
    replaceUserFile(this.file, `${JSON.stringify(updated, null, 2)}\n`);
  }
}
