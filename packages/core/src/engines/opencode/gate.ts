import { resolve } from 'node:path';
import { type Failure, type Usage, ZswError } from '../../contract/index.ts';
import { unlessAborted } from '../../system/abort.ts';
import type { ToolUse } from '../../system/guard.ts';
import { redact, secretsIn } from '../../system/redactor.ts';
import { Updates } from '../acp/updates.ts';
import type { EngineEvent } from '../engine.ts';
import { classifyModelError, readableError } from '../shared/models/errors.ts';
import { outOfTurns } from '../shared/models/failures.ts';
import { toolPolicy } from '../shared/tools/limits.ts';
import { runAndReport } from '../shared/tools/shell.ts';
import type { ToolResult } from '../shared/tools/tool-result.ts';
import { projectInstructions } from '../shared/turns/project-instructions.ts';
import type { Supervised } from '../shared/turns/supervise.ts';
import { withTerminal } from '../shared/turns/terminal-view.ts';
import type { Step, ToolCall, TurnCalls } from './protocol.ts';
import { hiddenTools, isPermitted, usesOf } from './tools.ts';

/** The message goes to the model. */
const refusal = (message: string): ZswError => new ZswError('access_denied', message, '');

/** OpenCode reports a cost of zero for a model without a price. */
const usageOf = ({ cost, tokens: { input, output, reasoning, cache } }: Step): Usage => ({
  inputTokens: input,
  outputTokens: output + reasoning,
  totalTokens: input + output + reasoning + cache.read + cache.write,
  cost: cost || null,
});

type Agent = Omit<Supervised, 'runner' | 'prompt' | 'session' | 'fork' | 'schema'>;

/** Answers the plugin for one turn, or for as long as the user has taken over. */
export class Gate implements TurnCalls {
  /** The turn's own session, once it is open. There is none in OpenCode's interface. */
  session = '';
  /** Set if zsw itself ended the turn. */
  failure: Failure | null = null;
  /** The HTTP status of the error that ended it. */
  status: number | null = null;
  readonly updates: Updates;
  readonly secrets: Set<string>;
  readonly #turn: Agent;
  readonly #emit: (event: EngineEvent) => void;
  /** By call. */
  readonly #stops = new Map<string, AbortController>();
  /** Messages that the model has not seen yet. The first of a turn is its prompt. */
  readonly #unseen: string[] = [];
  /** The text before these may still be on its way, and they would cut it in two. */
  readonly #closingSteps: Step[] = [];
  #admitted = Promise.withResolvers<void>();
  #promptSeen = false;
  #steps = 0;

  constructor(turn: Agent) {
    this.#turn = turn;
    this.#emit = withTerminal(turn.emit, 'commands');
    this.updates = new Updates(this.#emit);
    this.secrets = new Set(secretsIn(turn.env));
  }

  /** Settles when OpenCode next takes a message in. */
  get admitted(): Promise<void> {
    return this.#admitted.promise;
  }

  async admit(session: string, messageId: string, files: string[]) {
    const { instructions, projectTrusted, tools } = this.#turn;
    for (const path of files) await this.#check({ action: 'read', path });
    if (session === this.session) {
      this.#unseen.push(messageId);
      this.#admitted.resolve();
      this.#admitted = Promise.withResolvers();
    }
    const notes = projectTrusted ? [] : await projectInstructions(this.#turn, ['AGENTS.md', 'CLAUDE.md']);
    const system = [...notes, instructions].filter(Boolean).join('\n\n');
    return { system, hidden: hiddenTools(tools) };
  }

  calling(session: string, messageId: string, keys: string[]): void {
    for (const key of keys) this.secrets.add(key);
    if (session !== this.session) return;
    const { maxTurns } = this.#turn;
    if (maxTurns !== null && this.#steps >= maxTurns) {
      this.failure = outOfTurns(maxTurns);
      throw ZswError.from(this.failure);
    }
    for (const _seen of this.#unseen.splice(0, this.#unseen.indexOf(messageId) + 1)) {
      this.#emit(this.#promptSeen ? { type: 'steered' } : { type: 'session', session });
      this.#promptSeen = true;
    }
  }

  async checkTool(_session: string, call: ToolCall): Promise<void> {
    if (!isPermitted(this.#turn.tools, call.tool, call.servers)) throw refusal(`You may not use ${call.tool}.`);
    for (const use of usesOf(call)) await this.#check(use);
  }

  async runCommand(session: string, { callId, args, directory }: ToolCall): Promise<string> {
    const command = `${args.command}`;
    const refused = toolPolicy(this.#turn.tools).refuseCommand(command);
    if (refused) throw refusal(refused);
    const signal = this.#signalFor(callId);
    if (session === this.session) await unlessAborted(this.updates.shown(callId), signal);

    const { text, failed } = await runAndReport(this.#turn.guard, {
      command,
      cwd: resolve(directory, `${args.workdir ?? ''}`),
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

  stepEnded(session: string, step: Step): void {
    const isOwn = session === this.session;
    if (isOwn) this.#steps++;
    if (isOwn && step.reason !== 'tool-calls') this.#closingSteps.push(step);
    else this.#emit({ type: 'usage', usage: usageOf(step) });
  }

  retrying(_session: string, error: string, at: number): void {
    const reason = readableError(redact(error, [...this.secrets]));
    const rateLimited = classifyModelError(error) === 'rate_limited';
    this.#emit({ type: 'retry', reason, delayMs: Math.max(0, at - Date.now()), rateLimited });
  }

  failed(session: string, status: number | null): void {
    if (session === this.session) this.status ??= status;
  }

  end(): void {
    for (const step of this.#closingSteps) this.#emit({ type: 'usage', usage: usageOf(step) });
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
