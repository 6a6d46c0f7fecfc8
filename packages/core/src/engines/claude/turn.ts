import { toFailure } from '../../contract/index.ts';
import { unlessAborted } from '../../system/abort.ts';
import type { RunningTurn, Turn, TurnOutcome } from '../engine.ts';
import { toolPolicy } from '../shared/tools/limits.ts';
import type { EventBatch } from '../shared/turns/event-batch.ts';
import { type Supervised, supervise } from '../shared/turns/supervise.ts';
import { turnEvents } from '../shared/turns/turn-events.ts';
import type { Input, Request } from './control.ts';
import { failureOf, reasonNotToRetry } from './failures.ts';
import { Gate } from './gate.ts';
import type { Message, Result, Retry } from './messages.ts';
import type { ClaudeProcess } from './process.ts';
import { Reader } from './reader.ts';
import { greet, type StartUp, startUpOf } from './start-up.ts';
import { serveTools, type ToolServerParts } from './tool-server.ts';

export interface Lease {
  claude: ClaudeProcess;
  isWarm: boolean;
  /** `isIdle`: it has nothing left to do for this turn, and so could serve another. */
  release(isIdle: boolean): Promise<void>;
}

interface Ending extends Pick<TurnOutcome, 'failure' | 'retryAt'> {
  isIdle: boolean;
}

/** One turn on a Claude Code process, from its prompt until its commands are gone. */
export class ClaudeTurn implements RunningTurn {
  readonly outcome: Promise<TurnOutcome>;
  readonly #turn: Turn;
  readonly #events: EventBatch;
  readonly #reader: Reader;
  readonly #prompted = Promise.withResolvers<void>();
  readonly #ending = Promise.withResolvers<Ending>();
  /** The ids of messages that Claude Code has not yet echoed, oldest first. */
  readonly #unheard: string[] = [];
  #promptId = '';
  #isOver = false;
  #isIdle = false;
  #lease: Lease | undefined;
  #structured: Input | undefined;

  constructor(turn: Turn, lease: (startUp: StartUp) => Lease) {
    this.#turn = turn;
    this.#events = turnEvents(turn);
    this.#reader = new Reader((event) => this.#events.add(event));
    this.outcome = supervise(turn, {
      run: (supervised) => this.#run(supervised, lease),
      leave: () => this.#leave(),
      lastText: () => this.#reader.text,
    });
  }

  async steer(text: string): Promise<boolean> {
    await this.#prompted.promise;
    if (this.#isOver || !this.#lease) return false;
    this.#unheard.push(this.#lease.claude.say(text));
    return true;
  }

  resize(columns: number, rows: number): void {
    this.#lease?.claude.resize(columns, rows);
  }

  async #run(turn: Supervised, lease: (startUp: StartUp) => Lease): Promise<TurnOutcome> {
    this.#begin(turn, lease).catch((error) => this.#end({ failure: toFailure(error), isIdle: false }));
    const { isIdle, failure, retryAt } = await unlessAborted(this.#ending.promise, turn.signal);
    this.#isIdle = isIdle;
    return {
      text: this.#reader.text,
      structured: this.#structured,
      failure,
      retryAt: failure?.code === 'rate_limited' ? (retryAt ?? this.#reader.retryAt) : undefined,
    };
  }

  async #leave(): Promise<void> {
    this.#end({ failure: null, isIdle: false });
    await this.#lease?.release(this.#isIdle);
    this.#reader.settle();
    this.#events.flush();
  }

  async #begin(turn: Supervised, lease: (startUp: StartUp) => Lease): Promise<void> {
    const policy = toolPolicy(turn.tools);
    const startUp = await startUpOf(turn, policy);
    turn.signal.throwIfAborted();
    this.#lease = lease(startUp);
    const { claude, isWarm } = this.#lease;
    const gate = new Gate(turn, policy, () => claude.ask({ subtype: 'get_settings' }));
    const tools: ToolServerParts = {
      ...turn,
      hasShell: startUp.hasShell,
      emit: (event) => this.#isOver || this.#events.add(event),
      onAnswer: (answer) => {
        this.#structured = answer;
      },
    };
    claude.listener = {
      hear: (message, line) => this.#hear(message, line),
      answer: (request) => this.#answer(request, gate, tools),
      onGone: (error) => this.#end({ failure: toFailure(error), isIdle: false }),
    };
    if (!isWarm) await greet(claude, startUp);
    if (this.#isOver) return;
    this.#promptId = claude.say(turn.prompt);
    this.#prompted.resolve();
  }

  #end(ending: Ending): void {
    this.#ending.resolve(ending);
    this.#isOver = true;
    this.#prompted.resolve();
  }

  async #answer(request: Request, gate: Gate, tools: ToolServerParts): Promise<object> {
    if (this.#isOver) throw new Error('The turn has ended.');
    // The call is in the transcript before the user is asked about it.
    this.#events.flush();
    switch (request.subtype) {
      case 'hook_callback':
        return gate.beforeTool(request.input);
      case 'can_use_tool':
        return gate.permit(request);
      case 'mcp_message':
        return {
          mcp_response: {
            jsonrpc: '2.0',
            id: request.message.id ?? 0,
            result: await serveTools(tools, request.server_name, request.message),
          },
        };
      default:
        throw new Error('Nobody is here to answer that.');
    }
  }

  #hear(message: Message, line: string): void {
    if (message.type !== 'stream_event') this.#events.add({ type: 'raw', line });
    if (message.type === 'user' && message.isReplay) this.#echoed(message.uuid, message.session_id);
    if (message.type === 'system' && message.subtype === 'api_retry' && this.#givesUp(message)) return;
    this.#reader.read(message);
    if (message.type === 'result') this.#conclude(message);
  }

  #echoed(id = '', session?: string): void {
    if (id === this.#promptId && session) this.#events.add({ type: 'session', session });
    for (const _heard of this.#unheard.splice(0, this.#unheard.indexOf(id) + 1)) {
      this.#structured = undefined;
      this.#events.add({ type: 'steered' });
    }
  }

  #givesUp(retry: Retry): boolean {
    const failure = reasonNotToRetry(retry, this.#turn.model);
    const retryAt = retry.usage_limit && retry.usage_limit.resets_at * 1000;
    if (failure) this.#end({ failure, retryAt, isIdle: false });
    return failure !== null;
  }

  #conclude(result: Result): void {
    const { errorKind, hasBlockedMessage, hasChangedModel } = this.#reader;
    const failure = failureOf(result, errorKind, this.#turn);
    const isDone = this.#unheard.length === 0;
    // A message that came during the last reply gets a reply, and a result, of its own.
    if (!failure && !isDone && !hasBlockedMessage) return;
    const isSound = !failure || failure.code === 'rate_limited' || failure.code === 'max_turns';
    this.#end({ failure, isIdle: isDone && isSound && !hasChangedModel });
  }
}
