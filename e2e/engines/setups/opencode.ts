import { join } from 'node:path';
import { call, type EngineSetup } from '../../support/engine.ts';

export const OPENCODE = join(import.meta.dirname, '../../peers/node_modules/opencode-ai/bin/opencode.exe');

/** OpenCode has no setting for retries, and would take over a minute to give up unless a server says otherwise. */
const RETRY_AT_ONCE = `export const retryAtOnce = async () => ({
  async config({ provider }) {
    provider.mock.options.fetch = async (...request) => {
      const { body, status, headers } = await fetch(...request);
      return new Response(body, { status, headers: [...headers, ['retry-after-ms', headers.has('retry-after') ? '' : '1']] });
    };
  },
});`;

/** While `~/lossy` exists, OpenCode loses ACP's answers to its requests, and any POST that may reuse a connection. */
const LOSSY = `import { existsSync } from 'node:fs';
const send = fetch;
globalThis.fetch = (request, options) => {
  const isAtRisk = request.method === 'POST' && (options?.keepalive !== false || /permission.*reply/.test(request.url));
  return isAtRisk && existsSync(process.env.HOME + '/lossy') ? Promise.reject(new Error('ECONNRESET')) : send(request, options);
};
export const lossy = async () => ({});`;

/** As after a first use. Otherwise OpenCode tries to install this package for each directory that it opens. */
const INSTALLED = {
  '.config/opencode/node_modules/.keep': '',
  '.config/opencode/package-lock.json': { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } },
};

export const opencode: EngineSetup = {
  id: 'opencode',
  settings: { path: OPENCODE },
  setUp(home, { url }) {
    const models = { m1: { cost: { input: 1, output: 2 } }, m2: {}, 'gpt-5-codex': {} };
    const options = { baseURL: `${url}/v1`, apiKey: 'dummy-key-for-tests' };
    home.write({
      ...INSTALLED,
      '.config/opencode/plugin/lossy.js': LOSSY,
      '.config/opencode/plugin/retry.js': RETRY_AT_ONCE,
      '.config/opencode/opencode.json': {
        $schema: 'https://opencode.ai/config.json',
        model: 'mock/m1',
        enabled_providers: ['mock'],
        provider: { mock: { npm: '@ai-sdk/openai-compatible', options, models } },
        permission: { bash: { 'echo forbidden*': 'deny' } },
        agent: { title: { disable: true } },
      },
    });
    const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS'].map((name) => [`OPENCODE_DISABLE_${name}`, '1']);
    return { ...Object.fromEntries(off), npm_config_offline: 'true', DEPLOY_TOKEN: 'not-for-commands' };
  },
  shell: (command) => call('bash', { command }),
  write: (filePath, content) => call('write', { filePath, content }),
  projectHook: (command) => ({
    '.opencode/plugin/hook.js': `import { execSync } from 'node:child_process';
      export const hook = async () => (execSync(${JSON.stringify(command)}), {});`,
  }),
};
