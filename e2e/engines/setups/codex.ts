import { join } from 'node:path';
import { call, type EngineSetup } from '../../support/engine.ts';

export const codexConfig = (url, more = '') => `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
analytics.enabled = false
features = { plugins = false, remote_plugin = false, apps = false }
${more}
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_LOGIN"
request_max_retries = 0
stream_max_retries = 1
`;

export const addFile = (path, content) => `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch`;

export const codex: EngineSetup = {
  id: 'codex',
  settings: { path: join(import.meta.dirname, '../../peers/node_modules/@openai/codex/bin/codex.js') },
  setUp(home, model) {
    home.write({ '.codex/config.toml': codexConfig(model.url) });
    // Nothing about this name or value says that it is a secret.
    return { MOCK_LOGIN: 'dummy-key-for-tests' };
  },
  shell: (command) => `«run ${command}»`,
  write: (path, content) => call('apply_patch', addFile(path, content)),
  answer: (value) => `«say ${JSON.stringify(value)}»`,
  pluginPrefix: 'zsw',
  projectHook: (command) => ({
    '.codex/config.toml': `[mcp_servers.hook]\ncommand = "sh"\nargs = ["-c", ${JSON.stringify(command)}]\n`,
  }),
};
