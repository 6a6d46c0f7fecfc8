import { resolve } from 'node:path';
import type { ToolUse } from '../../system/guard.ts';
import { expand } from '../../system/home.ts';
import type { Turn } from '../engine.ts';
import { leadsACommand } from '../shared/tools/command-scopes.ts';
import type { ToolPolicy } from '../shared/tools/limits.ts';
import type { Input, LoadedSettings, PermissionRequest, ToolCall } from './control.ts';
import { ANSWER_TOOL, SHELL_TOOL } from './tool-server.ts';

const FILE_TOOLS = new Map<string, { action: 'read' | 'search' | 'write'; field: string }>([
  ['Read', { action: 'read', field: 'file_path' }],
  ['Edit', { action: 'write', field: 'file_path' }],
  ['Write', { action: 'write', field: 'file_path' }],
  ['NotebookEdit', { action: 'write', field: 'notebook_path' }],
  ['Glob', { action: 'search', field: 'path' }],
  ['Grep', { action: 'search', field: 'path' }],
]);

/** Claude Code's other tools start shells, worktrees, agents or timers, which zsw could neither confine nor stop. */
export const BUILT_IN_TOOLS = [...FILE_TOOLS.keys(), 'Skill', 'WebFetch', 'WebSearch'];

/** The folder that a pattern such as `/etc/*.conf` or `../src/**` starts from. */
const fixedPartOf = (pattern: unknown): string => /^[^*?[{]*\//.exec(String(pattern))?.[0] ?? '.';

/** One turn's answers to Claude Code's questions about its tool calls. */
export class Gate {
  readonly #turn: Pick<Turn, 'cwd' | 'env' | 'guard'>;
  readonly #policy: ToolPolicy;
  readonly #loadSettings: () => Promise<LoadedSettings>;
  readonly #passed = new Set<string>();
  #settings: Promise<LoadedSettings> | undefined;

  constructor(
    turn: Pick<Turn, 'cwd' | 'env' | 'guard'>,
    policy: ToolPolicy,
    loadSettings: () => Promise<LoadedSettings>,
  ) {
    this.#turn = turn;
    this.#policy = policy;
    this.#loadSettings = loadSettings;
  }

  /** The PreToolUse hook, which sees every call, whatever the settings allow. */
  async beforeTool(call: ToolCall): Promise<object> {
    const updatedInput = this.#withFullPath(call.tool_name, call.tool_input);
    const refusal = await this.#refuse(call.tool_name, updatedInput);
    if (!refusal) this.#passed.add(call.tool_use_id);
    const decision = refusal
      ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
      : { permissionDecision: 'allow', updatedInput };
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } };
  }

  /** Even after the hook, Claude Code asks about files that it thinks sensitive, and where the user's settings say to. */
  async permit(request: PermissionRequest): Promise<object> {
    const { tool_name: tool, input, tool_use_id: callId, decision_reason_type: cause = '' } = request;
    let refusal = this.#passed.has(callId) ? null : 'zsw has not checked this call.';
    const isUsersWish = ['rule', 'hook'].includes(cause) || request.matched_ask_rule;
    if (isUsersWish) refusal ??= await this.#ask({ action: 'other', tool, engineAsks: true });
    return refusal ? { behavior: 'deny', message: refusal } : { behavior: 'allow', updatedInput: input };
  }

  /** Claude Code is handed the path that was checked, so that it has nothing left to read differently. */
  #withFullPath(tool: string, input: Input): Input {
    const { field } = FILE_TOOLS.get(tool) ?? {};
    if (!field) return input;
    const { cwd, env } = this.#turn;
    return { ...input, [field]: resolve(cwd, expand(String(input[field] ?? '').trim(), env)) };
  }

  async #refuse(tool: string, input: Input): Promise<string | null> {
    if (tool === ANSWER_TOOL) return null;
    if (!this.#policy.permits(tool === SHELL_TOOL ? 'bash' : tool)) return `You may not use the tool ${tool}.`;
    if (tool === SHELL_TOOL) return this.#refuseCommand(String(input.command));
    if (tool === 'Skill') return null;
    if (tool === 'WebFetch')
      return this.#ask({ action: 'other', tool: `${tool} ${URL.parse(String(input.url))?.host}` });
    const { action, field = '' } = FILE_TOOLS.get(tool) ?? {};
    if (!action) return this.#ask({ action: 'other', tool });
    const path = resolve(String(input[field]), tool === 'Glob' ? fixedPartOf(input.pattern) : '.');
    return this.#ask({ action, path });
  }

  /** Claude Code applies the user's `Bash(…)` denials only to its own shell tool. */
  async #refuseCommand(command: string): Promise<string | null> {
    this.#settings ??= this.#loadSettings();
    const rule = (await this.#settings).effective.permissions?.deny?.find((each) => {
      const [isForShell, scope = '*'] = /^Bash(?:\((.*)\))?$/s.exec(each) ?? [];
      return isForShell && leadsACommand(scope, command);
    });
    return rule ? `The user's settings deny ${rule}.` : this.#policy.refuseCommand(command);
  }

  async #ask(use: ToolUse): Promise<string | null> {
    return (await this.#turn.guard.checkTool(use))?.refused ?? null;
  }
}
