import { type AgentListing, ZswError } from '../../contract/index.ts';
import { type Entry, entryAt, holders, type Kind, pick, scan, stemOf, usableNames } from '../catalog.ts';
import { cachedReader } from '../reader.ts';
import { agentRoots, BUILT_IN } from '../roots.ts';
import { type LibraryScope, looksLikePath, resolveWritten } from '../scope.ts';
import { scanSkills } from '../skills/index.ts';
import { type AgentFile, parseAgentFile } from './agent-file.ts';
import { offerSkills } from './offered-skills.ts';

export interface AgentDefinition
  extends Pick<AgentFile, 'model' | 'engine' | 'thinking' | 'tools' | 'maxTurns' | 'readOnly' | 'worktree'> {
  name: string;
  file: string;
  source: string;
  body: string;
  /** The body, and the skills that it is offered. */
  instructions: string;
}

const MAX_SUMMARY_LENGTH = 200;

/** The agent types built into Claude Code and OpenCode, and the shipped roles that serve for them. */
const STAND_INS = new Map([
  ['explore', 'explorer'],
  ['plan', 'planner'],
  ['general', 'general-purpose'],
  ['claude', 'general-purpose'],
]);

const agents: Kind<AgentFile> = {
  pattern: /\.md$/i,
  depth: 16,
  defaultName: stemOf,
  read: cachedReader(parseAgentFile),
};

function summarize(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ')];
  if (characters.length > MAX_SUMMARY_LENGTH) characters.splice(MAX_SUMMARY_LENGTH - 1, Infinity, '…');
  return characters.join('');
}

export async function listAgents(scope: LibraryScope): Promise<AgentListing[]> {
  const skills = await scanSkills(scope);
  return holders(await scan(agents, agentRoots(scope))).map(({ entry: { file, root, content }, listing }) => {
    const { missing } = offerSkills({ file, plugin: root.plugin, wanted: content?.skills ?? [] }, skills, scope);
    return {
      ...listing,
      description: summarize(listing.description),
      when: summarize(content?.when ?? ''),
      tools: content ? content.tools.allow : [],
      disallowedTools: content?.tools.deny ?? [],
      model: content?.model ?? null,
      engine: content?.engine ?? null,
      warnings: [...(content?.warnings ?? []), ...missing.map((name) => `The skill "${name}" was not found.`)],
    };
  });
}

async function locate(wanted: string, scope: LibraryScope): Promise<Entry<AgentFile>> {
  const path = resolveWritten(wanted, scope.cwd, scope);
  const entries = await scan(agents, agentRoots(scope));
  const name = wanted.replace(agents.pattern, '');
  const standIn = entries.find(
    (entry) => entry.root.source === BUILT_IN && entry.name === STAND_INS.get(name.toLowerCase()),
  );
  const named = looksLikePath(wanted) ? undefined : (pick(entries, name) ?? standIn);
  const entry = named ?? (await entryAt(agents, path));
  if (entry) return entry;
  throw new ZswError(
    'agent_not_found',
    looksLikePath(wanted) ? `There is no agent file at ${path}.` : `There is no agent named "${wanted}".`,
    `Give the path of an agent file, or one of: ${usableNames(entries)}.`,
  );
}

export async function findAgent(nameOrPath: string, scope: LibraryScope): Promise<AgentDefinition> {
  const { name, file, root, content, error } = await locate(nameOrPath.trim(), scope);
  if (!content) throw new ZswError('agent_not_found', `The agent in ${file} cannot be used.`, error);

  const { plugin } = root;
  const { model, engine, thinking, tools, maxTurns, readOnly, worktree, skills: wanted } = content;
  const offer = offerSkills({ file, plugin, wanted }, plugin || wanted?.length ? await scanSkills(scope) : [], scope);
  const body = plugin ? content.body.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => plugin.folder) : content.body;
  const instructions = `${body}\n\n${offer.text}`.trim();
  const { source } = root;
  return {
    name,
    file,
    source,
    body,
    instructions,
    model,
    engine,
    thinking,
    tools,
    maxTurns,
    readOnly,
    worktree,
  };
}
