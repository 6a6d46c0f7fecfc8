import { ZswError } from '../../../contract/errors.ts';
import type { ToolLimits } from '../../engine.ts';
import { matchesWildcards, refuseCommand } from './command-scopes.ts';

export interface ToolPolicy {
  permits(tool: string): boolean;
  /** Why the agent may not run a shell command, or null. */
  refuseCommand(command: string): string | null;
}

interface Rule {
  pattern: string;
  /** What stood in brackets, unless that was everything. */
  scope: string | null;
}

const FILE_TOOLS = ['read', 'grep', 'find', 'ls', 'edit', 'write'];

const SYNONYMS = new Map([
  ['glob', 'find'],
  ['list', 'ls'],
  ['multiedit', 'edit'],
  ['patch', 'edit'],
  ['apply_patch', 'edit'],
  ['shell', 'bash'],
]);

/** The built-in tools of all the engines, so that a limit written for one is understood on the others. */
const USUAL_TOOLS = 'Bash Read Edit Write Glob Grep ls WebFetch WebSearch NotebookEdit Skill Task Agent TodoWrite';
const RARER_TOOLS = 'AskUserQuestion EnterPlanMode ExitPlanMode PowerShell question todoread lsp codemode tool_search';

/** Engines differ in letter case, and in whether an MCP server's name keeps its hyphens. */
const fold = (name: string): string => name.trim().toLowerCase().replaceAll('-', '_');

function readRule(written: string): Rule {
  const [, name = '', scope = '*'] =
    /^([^(]*)(?:\((.*)\))?$/s.exec(written.trim()) ?? refuse(written, 'cannot be read');
  const folded = fold(name);
  const isWholeServer = folded.startsWith('mcp__') && folded.split('__').length === 2 && !folded.endsWith('*');
  const pattern = isWholeServer ? `${folded}__*` : (SYNONYMS.get(folded) ?? folded);
  if (/^\s*:?\**\s*$/.test(scope)) return { pattern, scope: null };
  if (FILE_TOOLS.includes(pattern)) refuse(written, 'names paths, which cannot be enforced');
  return { pattern, scope: scope.trim() };
}

function refuse(written: string, reason: string): never {
  throw new ZswError(
    'tool_not_supported',
    `The tool limit "${written}" ${reason}.`,
    'Name a whole tool, such as Edit, or a kind of command, such as Bash(git diff:*).',
  );
}

const KNOWN = new Set(`${USUAL_TOOLS} ${RARER_TOOLS}`.split(' ').map((name) => readRule(name).pattern));

/** The limits that name no built-in tool, no MCP server and no pattern. */
const unknownTools = (limits: string[]): string[] =>
  limits.filter((limit) => {
    const { pattern } = readRule(limit);
    return !KNOWN.has(pattern) && !/^mcp__|\*/.test(pattern);
  });

/**
 * Notices for denials that may be mistyped, but may also mean an extension's tool or a server of the engine's own.
 * Servers are doubted only beside plugins, whose tools run without asking.
 */
export function doubtsAbout(deny: string[], plugins: string[]): string[] {
  const namesOtherServer = (limit: string): boolean => {
    const [, server] = /^mcp__([^*]+?)__/.exec(readRule(limit).pattern) ?? [];
    return server !== undefined && plugins.length > 0 && !plugins.map(fold).includes(server);
  };
  return [
    ...unknownTools(deny).map((name) => `"${name}" is denied, but no engine has a built-in tool of that name.`),
    ...deny
      .filter(namesOtherServer)
      .map((name) => `"${name}" is denied, but it names none of this agent's plugins: ${plugins.join(', ')}.`),
  ];
}

/** A mistyped denial would leave the agent the tool that was meant. */
export function checkDenials(deny: string[]): void {
  const [unknown] = unknownTools(deny);
  if (unknown === undefined) return;
  throw new ZswError(
    'tool_not_supported',
    `There is no tool named "${unknown}" to deny.`,
    `Choose from ${USUAL_TOOLS.replaceAll(' ', ', ')} and mcp__server__tool. ` +
      `For a tool that an extension adds, use a wildcard: ${readRule(unknown).pattern}*.`,
  );
}

/** The same for one MCP server, once its tools are known by their full names. */
export function checkServerDenials(deny: string[], server: string, tools: string[]): void {
  const known = new Set(tools.map(fold));
  const unknown = deny.find((limit) => {
    const { pattern } = readRule(limit);
    return pattern.startsWith(fold(`mcp__${server}__`)) && !pattern.includes('*') && !known.has(pattern);
  });
  if (unknown === undefined) return;
  const message = `There is no tool named "${unknown}" to deny.`;
  throw new ZswError('tool_not_supported', message, `The plugin ${server} has: ${[...known].join(', ') || 'none'}.`);
}

const rulesFor = (tool: string, rules: Rule[]): Rule[] =>
  rules.filter(({ pattern }) => matchesWildcards(pattern, fold(tool)));

const scopesOf = (rules: Rule[]): string[] => rules.flatMap(({ scope }) => scope ?? []);

/** Reads limits in any engine's spelling. Throws `tool_not_supported` for one that it could not enforce. */
export function toolPolicy(limits: ToolLimits): ToolPolicy {
  const allow = limits.allow?.map(readRule);
  const deny = limits.deny.map(readRule);
  const shellAllow = allow && rulesFor('bash', allow);
  const allowedCommands = shellAllow?.every(({ scope }) => scope) ? scopesOf(shellAllow) : null;
  const deniedCommands = scopesOf(rulesFor('bash', deny));
  return {
    permits(name) {
      const tool = SYNONYMS.get(fold(name)) ?? fold(name);
      // Only the shell's scopes are understood. Any other scope allows nothing and denies the whole tool.
      const isShell = tool === 'bash';
      if (rulesFor(tool, deny).some(({ scope }) => !scope || !isShell)) return false;
      return !allow || rulesFor(tool, allow).some(({ scope }) => !scope || isShell);
    },
    refuseCommand: (command) => refuseCommand(command, allowedCommands, deniedCommands),
  };
}
