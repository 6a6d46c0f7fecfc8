import { unlessAborted } from '../../system/abort.ts';
import type { EngineEvent, RunningTurn, Turn, TurnOutcome } from '../engine.ts';
import { stoppedByHook } from '../shared/models/failures.ts';
import type { Lease } from '../shared/processes/process-pool.ts';
import type { EventBatch } from '../shared/turns/event-batch.ts';
import { type Supervised, supervise } from '../shared/turns/supervise.ts';
import { turnEvents } from '../shared/turns/turn-events.ts';
import type { AppServer } from './app-server.ts';
import type { OpenedThread } from './calls.ts';
import { catalogOf, effortFor } from './catalog.ts';
import { failureOf } from './failures.ts';
import { hostTools } from './host-tools.ts';
import { answer, notePatch, type RequestContext } from './requests.ts';
import { strictForm } from './strict-schema.ts';
import { Thread } from './thread.ts';
import { checkProfile, threadSettings } from './thread-settings.ts';
import { type Toolset, toolsetOf } from './tools.ts';
import { Translator } from './translate.ts';

const BLIND = 'Codex reads files through its shell, so under these tool limits the agent cannot read any.';

function load(server: AppServer, turn: Supervised, settings: object, toolset: Toolset): Promise<OpenedThread> {
  const { session, fork } = turn;
  if (session)
    return server.call(fork ? 'thread/fork' : 'thread/resume', { ...settings, threadId: session, excludeTurns: true });
  // Given a place to work before its turn, it would look for skills there twice, in a new sandbox each time.
  return server.call('thread/start', {
    ...settings,
    dynamicTools: hostTools(toolset, turn.pluginTools),
    environments: [],
  });
}

/** One turn on a shared app-server. */
export class CodexTurn implements RunningTurn {
  readonly outcome: Promise<TurnOutcome>;
  readonly #events: EventBatch;
  readonly #thread = Promise.withResolvers<Thread | null>();
  #lease: Lease<AppServer> | undefined;
  #translator: Translator | undefined;
  #isOver = false;

  constructor(turn: Turn, lease: () => Lease<AppServer>) {
    this.#events = turnEvents(turn);
    this.outcome = supervise(turn, {
      run: (supervised) => {
        this.#lease = lease();
        return this.#run(this.#lease.worker, supervised);
      },
      leave: () => this.#leave(),
      lastText: () => this.#text,
    });
  }

  async steer(text: string): Promise<boolean> {
    const thread = await this.#thread.promise;
    return !!thread && !this.#isOver && thread.steer(text);
  }

  resize(): void {}

  get #text(): string {
    return this.#translator?.text ?? '';
  }

  async #leave(): Promise<void> {
    this.#isOver = true;
    this.#thread.resolve(null);
    await (await this.#thread.promise)?.unload();
    await this.#lease?.release();
    this.#events.flush();
  }

  async #run(server: AppServer, turn: Supervised): Promise<TurnOutcome> {
    const { prompt, model, thinking, schema, cwd, signal } = turn;
    const catalog = await unlessAborted(catalogOf(server), signal);
    const thread = await this.#open(server, turn);
    const form = schema && strictForm(schema);
    const options = {
      effort: thinking && effortFor(thinking, model, catalog),
      outputSchema: form?.schema,
      environments: [{ environmentId: 'local', cwd }],
    };
    const error = await thread.run(prompt, options, signal);
    const text = this.#text;
    if (error) {
      // An account that pays with credits has a used-up allowance too, which says nothing of a busy minute.
      const retryAt = error.codexErrorInfo === 'usageLimitExceeded' ? server.allowances.resetTime : undefined;
      return { text, failure: failureOf(error, model, catalog), retryAt };
    }
    const haltedWith = this.#translator?.haltedWith ?? null;
    if (haltedWith !== null) return { text, failure: stoppedByHook('Codex', haltedWith) };
    return { text, failure: null, ...(form && { structured: form.read(text) }) };
  }

  async #open(server: AppServer, turn: Supervised): Promise<Thread> {
    const toolset = toolsetOf(turn.tools);
    if (!toolset.shell && toolset.policy.permits('read')) this.#emit({ type: 'notice', text: BLIND });
    const settings = await unlessAborted(threadSettings(server, turn, toolset), turn.signal);
    // A stop does not wait for a thread to load, which takes as long as its MCP servers do.
    const loading = load(server, turn, settings, toolset).then((opened) => {
      const thread = this.#attach(server, opened.thread.id, turn, toolset);
      if (this.#isOver) void thread.unload();
      this.#thread.resolve(thread);
      checkProfile(opened, settings);
      return thread;
    });
    return unlessAborted(loading, turn.signal);
  }

  #attach(server: AppServer, threadId: string, turn: Supervised, toolset: Toolset): Thread {
    const emit = (event: EngineEvent): void => this.#emit(event);
    const context: RequestContext = { ...turn, emit, toolset, patches: new Map() };
    const translator = new Translator(threadId);
    this.#translator = translator;
    return new Thread(server, threadId, {
      notify(notification, line) {
        if (!/delta$/i.test(notification.method)) emit({ type: 'raw', line });
        notePatch(notification, context);
        for (const event of translator.translate(notification)) emit(event);
      },
      answer(request, line) {
        emit({ type: 'raw', line });
        return answer(request, context);
      },
    });
  }

  #emit(event: EngineEvent): void {
    if (!this.#isOver) this.#events.add(event);
  }
}
