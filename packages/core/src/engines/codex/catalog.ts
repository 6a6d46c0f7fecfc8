import { THINKING_LEVELS } from '../../contract/choices.ts';
import type { ModelInfo, Thinking } from '../../contract/index.ts';
import { pickModel } from '../shared/models/names.ts';
import type { AppServer } from './app-server.ts';
import type { Model } from './calls.ts';

/** What the user's Codex is set up to use. */
export interface Catalog {
  provider: string;
  models: ModelInfo[];
  /** Models that Codex does not list but takes by name, and those that it lists. */
  known: ModelInfo[];
  /** The variable that holds the provider's key, if one does. */
  keyVariable: string | null;
}

/** A fan-out's agents share one reading, and an edit to config.toml still counts almost at once. */
const FRESH_MS = 2000;
const MAX_MODELS = 1000;
const readings = new WeakMap<AppServer, { at: number; catalog: Promise<Catalog> }>();

const effortOf = (level: Thinking): string => (level === 'off' ? 'none' : level);

async function read(server: AppServer): Promise<Catalog> {
  const [{ config }, { data }] = await Promise.all([
    server.call('config/read', {}),
    server.call('model/list', { includeHidden: true, limit: MAX_MODELS }),
  ]);
  const provider = config.model_provider ?? 'openai';
  const usual = config.model ?? data.find(({ isDefault }) => isDefault)?.model;
  const infoOf = ({ model, displayName, supportedReasoningEfforts: efforts }: Model): ModelInfo => ({
    name: `${provider}/${model}`,
    label: displayName,
    contextWindow: null,
    thinkingLevels: THINKING_LEVELS.filter((level) => efforts.some((each) => each.reasoningEffort === effortOf(level))),
    isDefault: model === usual,
  });
  const all = [...data];
  if (usual && !data.some(({ model }) => model === usual)) {
    all.unshift({ model: usual, displayName: usual, hidden: false, isDefault: true, supportedReasoningEfforts: [] });
  }
  return {
    provider,
    models: all.filter(({ model, hidden }) => !hidden || model === usual).map(infoOf),
    known: all.map(infoOf),
    keyVariable: config.model_providers?.[provider]?.env_key ?? null,
  };
}

export function catalogOf(server: AppServer): Promise<Catalog> {
  const latest = readings.get(server);
  if (latest && performance.now() - latest.at < FRESH_MS) return latest.catalog;
  const catalog = read(server);
  readings.set(server, { at: performance.now(), catalog });
  return catalog;
}

export function resolveModel(written: string | null, { provider, known }: Catalog): string {
  try {
    return pickModel(written, known, known.find(({ isDefault }) => isDefault) ?? (known[0] as ModelInfo));
  } catch (error) {
    // Codex lists OpenAI's models whatever the provider, so it cannot say which ones another has.
    if (provider === 'openai' || !written) throw error;
    const name = written.trim();
    return name.startsWith(`${provider}/`) ? name : `${provider}/${name}`;
  }
}

/** The level, or the next that the model has: OpenAI refuses any other. */
export function effortFor(level: Thinking, model: string, { known }: Catalog): string {
  const offered = known.find(({ name }) => name === model)?.thinkingLevels ?? [];
  const rank = (each: Thinking): number => THINKING_LEVELS.indexOf(each);
  return effortOf(offered.find((each) => rank(each) >= rank(level)) ?? offered.at(-1) ?? level);
}
