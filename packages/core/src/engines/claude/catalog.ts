import { THINKING_LEVELS } from '../../contract/choices.ts';
import type { ModelInfo } from '../../contract/index.ts';
import { pickModel } from '../shared/models/names.ts';
import type { Greeting, LoadedSettings } from './control.ts';
import type { ClaudeProcess } from './process.ts';
import { STREAMING, settingSources } from './start-up.ts';

/** For a process that is only asked questions, and so starts no hook or MCP server. */
export const questionFlags = (isTrusted: boolean): string[] => [
  ...STREAMING,
  settingSources(isTrusted),
  ...['--strict-mcp-config', '--no-session-persistence', '--settings={"disableAllHooks":true}'],
];

export interface Catalog {
  models: ModelInfo[];
  isLoggedIn: boolean;
  resolve(name: string | null): string;
}

export async function readCatalog(claude: ClaudeProcess): Promise<Catalog> {
  const { models: offered, account } = await claude.ask<Greeting>({ subtype: 'initialize' });
  const { applied } = await claude.ask<LoadedSettings>({ subtype: 'get_settings' });
  const { apiProvider = 'firstParty', apiKeySource, tokenSource } = account;
  const provider = apiProvider === 'firstParty' ? 'anthropic' : apiProvider;
  const describe = (id: string, label: string, efforts: string[] = []): ModelInfo => ({
    name: `${provider}/${id}`,
    label,
    contextWindow: null,
    thinkingLevels: THINKING_LEVELS.filter((level) => efforts.includes(level)),
    isDefault: id === applied.model,
  });
  const usual = describe(applied.model, applied.model);
  const byAlias = new Map(
    offered.map(({ value, resolvedModel = value, displayName, supportedEffortLevels }) => [
      value.toLowerCase(),
      describe(resolvedModel, displayName, supportedEffortLevels),
    ]),
  );
  // Of two rows for one model the later wins, which is the one that is not merely "Default".
  const models = [...new Map([usual, ...byAlias.values()].map((model) => [model.name, model])).values()];

  return {
    models,
    isLoggedIn: apiProvider !== 'firstParty' || !!apiKeySource || tokenSource !== 'none',
    resolve(name) {
      const written = name?.trim() ?? '';
      const id = written.toLowerCase();
      // Claude Code lists only the newest of each family, but runs any model that the provider has.
      if (id.startsWith('claude-')) return `${provider}/${id}`;
      if (id.startsWith(`${provider.toLowerCase()}/`) && !models.some((model) => model.name.toLowerCase() === id))
        return provider + written.slice(provider.length);
      return byAlias.get(id)?.name ?? pickModel(name, models, usual);
    },
  };
}
