import { setTimeout as delay } from 'node:timers/promises';
import { ZswError } from '../../contract/index.ts';
import type { ToolUse } from '../../system/guard.ts';
import { secretsIn } from '../../system/redactor.ts';
import { Updates } from '../acp/updates.ts';
import type { EngineEvent } from '../engine.ts';
import { toolPolicy } from '../shared/tools/limits.ts';
import { inWorkdir, runAndReport } from '../shared/tools/shell.ts';
import type { ToolResult } from '../shared/tools/tool-result.ts';
import { projectInstructions } from '../shared/turns/project-instructions.ts';
import type { Supervised } from '../shared/turns/supervise.ts';
import { withTerminal } from '../shared/turns/terminal-view.ts';
import { Progress } from './progress.ts';
import type { Briefing, ToolCall, TurnCalls } from './protocol.ts';
import { hiddenTools, isPermitted, usesOf } from './tools.ts';

/** A command's output belongs after its call in the transcript, but it runs even if ACP never shows the call. */
const WAIT_TO_BE_SHOWN_MS = 5000;

/** The message goes to the model. */
const refusal = (message: string): ZswError => new ZswError('access_denied', message, '');

type Agent = Omit<Supervised, 'runner' | 'prompt' | 'session' | 'fork' | 'schema'>;

/** Answers the plugin for one turn, or for as long as the user has taken over. */
export class Gate implements TurnCalls {
  readonly updates: Updates;
  readonly progress: Progress;
  readonly #turn: Agent;
  readonly #emit: (event: EngineEvent) => void;
  /** By call. */
  readonly #stops = new Map<string, AbortController>();
  #briefing: Promise<Briefing> | undefined;

  constructor(turn: Agent) {
    this.#turn = turn;
    this.#emit = withTerminal(turn.emit, 'commands');
    this.updates = new Updates(this.#emit);
    this.progress = new Progress(turn, secretsIn(turn.env), this.#emit);
  }

  async admit(session: string, messageId: string, files: string[]): Promise<void> {
    for (const path of files) await this.#check({ action: 'read', path });
    this.progress.admit(session, messageId);
  }

  briefing(): Promise<Briefing> {
    const { instructions, projectTrusted, tools } = this.#turn;
    this.#briefing ??= (async () => {
      const notes = projectTrusted ? [] : await projectInstructions(this.#turn, ['AGENTS.md', 'CLAUDE.md']);
      return { system: [...notes, instructions].filter(Boolean).join('\n\n'), hidden: hiddenTools(tools) };
    })();
    return this.#briefing;
  }

  calling(session: string, messageId: string, keys: string[]): void {
    this.progress.calling(session, messageId, keys);
  }

  hear(session: string, event: unknown): void {
    this.progress.hear(session, event);
  }

  stuck(): void {
    this.progress.stuck();
  }

  async checkTool(_session: string, call: ToolCall): Promise<void> {
    if (!isPermitted(this.#turn.tools, call.tool, call.servers)) throw refusal(`You may not use ${call.tool}.`);
    for (const use of usesOf(call)) await this.#check(use);
  }

  async runCommand(session: string, { callId, args, directory }: ToolCall): Promise<string> {
    const { command } = args;
    const refused = typeof command === 'string' && toolPolicy(this.#turn.tools).refuseCommand(command);
    if (refused) throw refusal(refused);
    const signal = this.#signalFor(callId);
    if (session === this.progress.session) {
      await Promise.race([this.updates.shown(callId), delay(WAIT_TO_BE_SHOWN_MS, null, { signal, ref: false })]);
    }

    const { text, failed } = await runAndReport(this.#turn.guard, {
      command: inWorkdir(command, args.workdir, directory),
      cwd: directory,
      outsideSandbox: args.outside_sandbox,
      timeoutSeconds: Number(args.timeout) / 1000,
      signal,
      onOutput: (delta) => this.#emit({ type: 'tool-output', callId, delta }),
    });
    if (failed) throw refusal(text);
    return text;
  }

  callPlugin(_session: string, { tool, callId, args }: ToolCall): Promise<ToolResult> {
    return this.#turn.pluginTools.call(tool, args, this.#signalFor(callId));
  }

  stopCall(_session: string, callId: string): void {
    this.#stops.get(callId)?.abort();
  }

  #signalFor(callId: string): AbortSignal {
    const stop = new AbortController();
    this.#stops.set(callId, stop);
    return AbortSignal.any([this.#turn.signal, stop.signal]);
  }

  async #check(use: ToolUse): Promise<void> {
    const refused = await this.#turn.guard.checkTool(use);
    if (refused) throw refusal(refused.refused);
  }
}
