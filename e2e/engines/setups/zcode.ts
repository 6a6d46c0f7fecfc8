import { join } from 'node:path';
import { call, type EngineSetup } from '../../support/engine.ts';

export const zcode: EngineSetup = {
  id: 'zcode',
  setUp(home, { url }) {
    const provider = {
      access: { type: 'api-key', apiKey: 'dummy-key-for-tests' },
      api: { type: 'openai-chat-completions', baseUrl: `${url}/v1` },
      personalModelIds: ['m1', 'm2'],
    };
    const config = {
      providerConfigRules: { providerRules: [{ providerId: 'mock', config: provider }] },
      defaultModelSelection: { providerId: 'mock', modelId: 'm1' },
    };
    home.write({ '.zcode/v2/provider_config.json': { schemaVersion: 1, config } });
    return { ZSW_ZCODE_CLI: join(import.meta.dirname, 'zcode-stand-in.mjs') };
  },
  shell: (command) => call('Bash', { command }),
  write: (file_path, content) => call('Write', { file_path, content }),
};
