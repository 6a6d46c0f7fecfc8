import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { EngineEvent } from '../engine.ts';
import { subjectOf } from '../shared/tools/subject.ts';
import { textOf } from '../shared/turns/text-parts.ts';

interface Call {
  name: string;
  known: ToolCallUpdate;
  shown: PromiseWithResolvers<void>;
  state: 'pending' | 'running' | 'ended';
}

/** An agent need not give its raw output as content too. */
function outputOf({ content, rawOutput }: ToolCallUpdate): string {
  const text = textOf((content ?? []).flatMap((part) => (part.type === 'content' ? part.content : [])));
  return text || (typeof rawOutput === 'string' ? rawOutput : '');
}

/** Turns one turn's session updates into events. */
export class Updates {
  /** The agent's latest message. */
  text = '';
  readonly #emit: (event: EngineEvent) => void;
  readonly #calls = new Map<string, Call>();
  /** What `text` belongs to. Null after a tool call, since not every agent numbers its messages. */
  #messageId: string | null = null;

  constructor(emit: (event: EngineEvent) => void) {
    this.#emit = emit;
  }

  receive(update: SessionUpdate): void {
    this.#emit({ type: 'raw', line: JSON.stringify(update) });
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'text') this.#say(update.messageId ?? '', update.content.text);
        break;
      case 'agent_thought_chunk':
        if (update.content.type === 'text') this.#emit({ type: 'thinking', delta: update.content.text });
        break;
      case 'tool_call':
        // Some providers number their calls afresh in each reply.
        if (this.#calls.get(update.toolCallId)?.state === 'ended') this.#calls.delete(update.toolCallId);
        this.#advance(update);
        break;
      case 'tool_call_update':
        this.#advance(update);
        break;
    }
  }

  /** Settles once the call's `tool-start` has been emitted. */
  shown(toolCallId: string): Promise<void> {
    return this.#call(toolCallId).shown.promise;
  }

  #say(messageId: string, delta: string): void {
    this.text = (messageId === this.#messageId ? this.text : '') + delta;
    this.#messageId = messageId;
    this.#emit({ type: 'text', delta });
  }

  #call(toolCallId: string): Call {
    const call: Call = this.#calls.get(toolCallId) ?? {
      name: '',
      known: { toolCallId },
      shown: Promise.withResolvers(),
      state: 'pending',
    };
    this.#calls.set(toolCallId, call);
    return call;
  }

  /** A call's arguments may be missing until it has left `pending`. */
  #advance(update: ToolCallUpdate): void {
    const callId = update.toolCallId;
    const call = this.#call(callId);
    if (call.state === 'ended') return;
    call.name ||= update.kind === 'execute' ? 'bash' : (update.name ?? update.title ?? update.kind ?? 'tool');
    // A field that is null has not changed.
    const changes = Object.fromEntries(Object.entries(update).filter(([, value]) => value !== null));
    const { status, rawInput: input, locations, title } = Object.assign(call.known, changes);
    if (!status || status === 'pending') return;

    if (call.state === 'pending') {
      call.state = 'running';
      this.#messageId = null;
      const described = call.name === 'bash' ? title : locations?.[0]?.path;
      const subject = subjectOf(input) || (described ?? '');
      this.#emit({ type: 'tool-start', callId, name: call.name, subject, input });
      call.shown.resolve();
    }
    if (status === 'in_progress') return;
    this.#emit({ type: 'tool-end', callId, output: outputOf(call.known), failed: status === 'failed' });
    Object.assign(call, { state: 'ended', known: { toolCallId: callId } });
  }
}
