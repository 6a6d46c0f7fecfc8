import { join } from 'node:path';
import { createHome, writeFiles } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { SettingsStore } from './settings.ts';

test("pi's subagent settings are found where PI_CODING_AGENT_DIR starts with ~", () => {
  const home = createHome();
  onTestFinished(() => home.remove());
  writeFiles(home.path, { 'moved/subagents/config.json': '{"maxConcurrent": 3}' });
  const env = { HOME: home.path, PI_CODING_AGENT_DIR: '~/moved' };
  expect(new SettingsStore(join(home.path, 'config.json'), env).read().maxConcurrent).toBe(3);
});

function readSaved(content) {
  const home = createHome();
  onTestFinished(() => home.remove());
  home.write({ 'config.json': content });
  return new SettingsStore(join(home.path, 'config.json'), home.env).read();
}

test("a built-in engine's settings hold in any letter case, and an engine of one's own keeps its name", () => {
  const { engines } = readSaved({ engines: { Claude: { model: 'haiku' }, Mine: { acp: ['mine'] } } });
  expect(engines).toMatchObject({ claude: { model: 'haiku' }, Mine: { acp: ['mine'] } });
});

test('a file from Windows is read, or refused with its encoding as the cause', () => {
  const text = '\uFEFF{\r\n  "maxConcurrent": 3\r\n}\r\n';
  expect(readSaved(text).maxConcurrent).toBe(3);
  expect(() => readSaved(Buffer.from(text, 'utf16le'))).toThrow('is not UTF-8');
});
