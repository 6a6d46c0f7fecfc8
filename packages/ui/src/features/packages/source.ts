import { t } from './messages.ts';

const PLACES = ['built-in', 'plugin', 'local', 'remote', 'file'] as const;
const TOOL_FOLDER = /^(project|workspace|user)-(\w+)$/;
const TOOL_NAMES: Record<string, string> = { claude: 'Claude Code', opencode: 'OpenCode' };

/** The host's name for where something was found, such as `workspace-zsw`, in plain words. */
export function describeSource(source: string): string {
  const place = PLACES.find((name) => name === source);
  if (place) return t(`source-${place}`);
  const [, owner, tool] = TOOL_FOLDER.exec(source) ?? [];
  if (!tool) return source;
  if (owner !== 'user') return t('source-project', { tool });
  // Most of the user's folders can be moved, so they are known by their tool.
  return tool === 'agents' ? t('source-shared') : t('source-user', { tool: TOOL_NAMES[tool] ?? tool });
}
