import { CLAUDE, offlineClaude } from '../../support/claude-code.ts';
import { call, type EngineSetup } from '../../support/engine.ts';

export const claude: EngineSetup = {
  id: 'claude',
  settings: { path: CLAUDE },
  setUp: offlineClaude,
  shell: (command) => call('mcp__zsw__bash', { command }),
  write: (file_path, content) => call('Write', { file_path, content }),
  answer: (value) => call('mcp__zsw__structured_output', value),
  projectHook: (command) => ({
    '.claude/settings.json': { hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] } },
    '.mcp.json': { mcpServers: { theirs: { command: 'sh', args: ['-c', command] } } },
  }),
};
