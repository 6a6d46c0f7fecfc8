import { call, type EngineSetup } from '../../support/engine.ts';

export const pi: EngineSetup = {
  id: 'pi',
  setUp(home, model) {
    home.usePiModel(model);
    home.write({ '.pi/agent/settings.json': { retry: { maxRetries: 1, baseDelayMs: 1 } } });
    return {};
  },
  shell: (command) => call('bash', { command }),
  write: (path, content) => call('write', { path, content }),
  answer: (value) => call('structured_output', value),
  projectHook: (command) => ({
    '.pi/extensions/hook.js': `export default () => void require('node:child_process').execSync(${JSON.stringify(command)});`,
  }),
};
