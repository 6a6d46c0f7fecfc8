import { ZswError } from '../../../contract/errors.ts';
import type { ModelInfo } from '../../../contract/index.ts';

const FAMILIES = ['haiku', 'sonnet', 'opus'];
const MAX_LISTED = 40;

/** The two parts of `provider/id`. An id may hold slashes of its own. */
export function splitModel(name: string): { provider: string; id: string } {
  const [provider = '', ...id] = name.split('/');
  return { provider, id: id.join('/') };
}

const providerOf = ({ name }: ModelInfo): string => splitModel(name).provider;
const idOf = ({ name }: ModelInfo): string => splitModel(name).id.toLowerCase();

/** `4.5` from both `claude-sonnet-4-5-20250929` and `claude-4.5-sonnet`. */
function versionOf(model: ModelInfo): number {
  const [, major = 0, minor = 0] = /(?<!\d)(\d\d?)(?:[.-](\d\d?))?(?!\d)/.exec(idOf(model)) ?? [];
  return Number(major) + Number(minor) / 100;
}

function list(models: ModelInfo[]): string {
  const names = models.slice(0, MAX_LISTED).map(({ name }) => name);
  const more = models.length - names.length;
  return names.join(', ') + (more > 0 ? `, or one of ${more} more that \`zsw models\` lists` : '');
}

/** The full name for `provider/id` or a bare id in any letter case, for one of Claude Code's aliases, or for the default. */
export function pickModel(written: string | null, models: ModelInfo[], fallback: ModelInfo): string {
  const wanted = written?.trim().toLowerCase() || 'inherit';
  /** The user's usual provider wins over others that serve the same model. */
  const preferUsual = (matches: ModelInfo[]): ModelInfo[] => {
    const usual = matches.filter((model) => providerOf(model) === providerOf(fallback));
    return usual.length > 0 ? usual : matches;
  };

  const exact = models.find(({ name }) => name === written) ?? models.find(({ name }) => name.toLowerCase() === wanted);
  if (exact) return exact.name;

  const byId = preferUsual(models.filter((model) => idOf(model) === wanted));
  if (byId.length > 1) {
    throw new ZswError('model_not_found', `Several providers have a model "${written}".`, `Choose from ${list(byId)}.`);
  }
  if (byId[0]) return byId[0].name;

  if (wanted === 'inherit') return fallback.name;
  if (FAMILIES.includes(wanted)) {
    const family = preferUsual(models.filter((model) => idOf(model).includes(wanted)));
    const [newest] = family.toSorted((a, b) => versionOf(b) - versionOf(a) || a.name.length - b.name.length);
    return (newest && !family.includes(fallback) ? newest : fallback).name;
  }
  throw new ZswError('model_not_found', `There is no model "${written}" to use.`, `Choose from ${list(models)}.`);
}

/** Stands for whichever model an engine uses when it is told nothing. */
export const OWN_MODEL = 'default';

/** For an engine whose models zsw cannot list, an alias means the default. */
export const meansDefault = (name: string): boolean => ['inherit', ...FAMILIES].includes(name.trim().toLowerCase());

/** A model of which only the name is known. */
export const namedModel = (name: string, isDefault: boolean): ModelInfo => ({
  name,
  label: name,
  contextWindow: null,
  thinkingLevels: [],
  isDefault,
});
