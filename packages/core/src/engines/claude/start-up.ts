import { type Environment, type Thinking, ZswError } from '../../contract/index.ts';
import { pathOutsideProject } from '../../system/search-path.ts';
import type { Handover, Turn } from '../engine.ts';
import { splitModel } from '../shared/models/names.ts';
import { workerEnvironment } from '../shared/processes/process-pool.ts';
import type { ToolPolicy } from '../shared/tools/limits.ts';
import type { ToolSpec } from '../shared/tools/plugins.ts';
import { projectInstructions } from '../shared/turns/project-instructions.ts';
import type { Supervised } from '../shared/turns/supervise.ts';
import type { Greeting } from './control.ts';
import { BUILT_IN_TOOLS } from './gate.ts';
import type { ClaudeProcess } from './process.ts';
import { ANSWER_TOOL, SHELL_TOOL, serversFor } from './tool-server.ts';

/** What a turn and a take-over have in common. */
type Agent = Omit<Handover, 'session'>;

export const STREAMING = ['--print', '--verbose', '--input-format=stream-json', '--output-format=stream-json'];

/** Either mode turns hooks off, the gate included. A settings file can set variables too, so both places say no. */
const NO_HOOKLESS_MODE = { CLAUDE_CODE_SIMPLE: '0', CLAUDE_CODE_SAFE_MODE: '0' };

export const SETTINGS = {
  env: NO_HOOKLESS_MODE,
  // These would run a command outside the sandbox, or write outside the run's directory.
  disableSkillShellExecution: true,
  autoMemoryEnabled: false,
  // They are written for tools that an agent does not get.
  disableBundledSkills: true,
};

/** The gate waits for the user, for about as many seconds as a timer can hold. */
export const HOOK_OPTIONS = { timeout: 2_000_000, onFailure: 'block' };

/** What a Claude Code session tells its own commands, such as a `zsw` that it runs, about itself. */
const OF_CALLING_SESSION = /^CLAUDE(CODE|_PID|_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID|CHILD_SESSION|MESSAGING_\w+))$/;

/** Claude Code itself runs git, outside the sandbox, and so must not find one in the project. */
export function claudeEnvironment(env: Environment, cwd?: string): Environment {
  const kept = Object.entries(workerEnvironment(env)).filter(([name]) => !OF_CALLING_SESSION.test(name));
  return { ...Object.fromEntries(kept), ...NO_HOOKLESS_MODE, PATH: pathOutsideProject(env, cwd) };
}

function thinkingFlags(level: Thinking | null): string[] {
  // Some models cannot stop thinking.
  if (level === 'off') return ['--thinking=disabled', '--effort=low'];
  return level ? [`--effort=${level === 'minimal' ? 'low' : level}`] : [];
}

export const settingSources = (isTrusted: boolean): string =>
  `--setting-sources=${isTrusted ? 'user,project,local' : 'user'}`;

export function agentFlags(
  { model, projectTrusted, thinking, tools, hideSkills }: Agent,
  policy: ToolPolicy,
): string[] {
  // Claude Code lists skills only to a model that has the Skill tool.
  const builtIn = BUILT_IN_TOOLS.filter((tool) => policy.permits(tool) && !(hideSkills && tool === 'Skill'));
  const mayUseMcp = tools.allow?.some((name) => /^\s*mcp|\*\s*$/i.test(name)) ?? true;
  return [
    '--permission-mode=default',
    settingSources(projectTrusted),
    `--tools=${builtIn.join()}`,
    `--model=${splitModel(model).id}`,
    ...thinkingFlags(thinking),
    ...(mayUseMcp ? [] : ['--strict-mcp-config']),
  ];
}

export async function instructionsOf(agent: Agent, last?: string | null): Promise<string> {
  const ofProject = agent.projectTrusted ? [] : await projectInstructions(agent, ['CLAUDE.md', 'AGENTS.md']);
  return [...ofProject, agent.instructions, last].filter(Boolean).join('\n\n');
}

/** All that a process is told at its start, but for the conversation to open. */
export interface StartUp extends Pick<Turn, 'env' | 'schema'> {
  args: string[];
  appendSystemPrompt: string | undefined;
  hasShell: boolean;
  pluginSpecs: ToolSpec[];
}

export async function startUpOf(turn: Supervised, policy: ToolPolicy): Promise<StartUp> {
  const { maxTurns, schema } = turn;
  const howToAnswer = `When the task is done, call ${ANSWER_TOOL} once with your answer. A plain reply does not count.`;
  return {
    args: [
      ...STREAMING,
      ...['--include-partial-messages', '--replay-user-messages', '--permission-prompt-tool=stdio'],
      ...agentFlags(turn, policy),
      `--settings=${JSON.stringify(SETTINGS)}`,
      ...(maxTurns ? [`--max-turns=${maxTurns}`] : []),
    ],
    // Else a refusal to start would pass for a crash, and be tried again.
    env: { ...claudeEnvironment(turn.env, turn.cwd), CLAUDE_CODE_STARTUP_FAILURE_RESULTS: '1' },
    appendSystemPrompt: (await instructionsOf(turn, schema ? howToAnswer : null)) || undefined,
    schema,
    hasShell: policy.permits('bash'),
    pluginSpecs: turn.pluginTools.specs,
  };
}

/** Sends what must not go on a command line, and puts zsw's hook before every tool. */
export async function greet(claude: ClaudeProcess, { appendSystemPrompt, pluginSpecs }: StartUp): Promise<void> {
  const servers = serversFor(pluginSpecs);
  const greeting = await claude.ask<Greeting>({
    subtype: 'initialize',
    appendSystemPrompt,
    // Else a further turn would keep the instructions of the first.
    systemPromptSnapshot: false,
    hooks: { PreToolUse: [{ hookCallbackIds: ['gate'], ...HOOK_OPTIONS }] },
    sdkMcpServers: servers,
    sdkMcpServerConfigs: Object.fromEntries(servers.map((server) => [server, { disableAutoBackground: true }])),
    toolAliases: { Bash: SHELL_TOOL },
  });
  if (greeting.hook_on_failure_supported && greeting.hooks_applied) return;
  throw new ZswError(
    'engine_probe_failed',
    'This Claude Code is too old: it would run a tool whose check had failed.',
    'Run `claude update`.',
  );
}
