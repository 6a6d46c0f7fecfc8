import type { ApplyResult, Failure } from '../../contract/index.ts';
import type { DeadBranches, Delivery, LogLevel, ScriptEvent, ScriptInput } from '../bridge.ts';
import type { Options, runPackage } from './package-api.ts';
import type { runPhases } from './phases.ts';

/** What the thread lends to the code inside the sandbox. Scripts never get hold of it. */
export interface Outside {
  /** Takes a {@link ScriptEvent} as JSON. */
  emit(event: string): void;
  /** Takes a {@link Finish} as JSON. */
  finish(finish: string): void;
  compile(body: string, file: string): (globals: object) => () => Promise<unknown>;
}

export interface Finish {
  result?: unknown;
  deadBranches?: DeadBranches;
  /** A `deliberate` error came with a result, so its message is for the user and where it was thrown is not. */
  error?: { name: string; message: string; stack: string; deliberate: boolean; failure?: Failure };
}

interface Inside {
  /** Takes a {@link Delivery} as JSON. */
  deliver(delivery: string): void;
  /** Whether any delivery could still move the script on. */
  canContinue(): boolean;
}

type Reply = { id: string; patch: unknown } | null;
type Stage = (previous: unknown, item: unknown, index: number) => unknown;

/**
 * Defines the globals of workflow-api.d.ts and starts the script.
 *
 * This function's source is evaluated inside the sandbox, so it can use nothing else in this file.
 */
export function startScript(
  outside: Outside,
  inputJson: string,
  startPackage?: typeof runPackage,
  walkPhases?: typeof runPhases,
): Inside {
  const MAX_FAN_OUT = 4096;
  /** Mistakes in the script, and an answer that cannot be used. After any other failure an agent gives null. */
  const THROWN_FAILURES = ['invalid_input', 'invalid_schema', 'agent_not_found', 'schema_mismatch', 'limit_exceeded'];
  const input: ScriptInput = JSON.parse(inputJson);
  const pending = new Map<number, (delivery: Delivery) => void>();
  let lastId = 0;
  let spent = 0;
  let deadBranches: DeadBranches | undefined;

  const emit = (event: ScriptEvent): void => outside.emit(JSON.stringify(event));
  const textOf = (value: unknown): string =>
    typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value) : String(value);
  const say = (level: LogLevel, ...values: unknown[]): void =>
    emit({ type: 'log', level, text: values.map(textOf).join(' ') });

  function send(step: object, receive: (delivery: Delivery) => void, display?: { label?: string; phase?: string }) {
    emit({ type: 'call', id: ++lastId, step, ...display });
    pending.set(lastId, receive);
    return lastId;
  }

  /** The error is made now, while the stack still shows the script's line. */
  function call(step: object, display?: object, throws = (_code: string) => true): Promise<Delivery> {
    const error = new Error();
    return new Promise((resolve, reject) => {
      const receive = (delivery: Delivery): void => {
        const { code, message, remedy } = delivery.failure ?? {};
        if (code && throws(code)) reject(Object.assign(error, { code, message: `${message} ${remedy}` }));
        else resolve(delivery);
      };
      send(step, receive, display);
    });
  }
  const perform = async (step: object): Promise<unknown> => (await call(step)).value;

  /** A branch that throws gives null, and the log says why. */
  async function fanOut<Item>(name: string, items: Item[], branch: (item: Item, index: number) => unknown) {
    if (items.length > MAX_FAN_OUT) {
      throw new Error(`${name}() takes at most ${MAX_FAN_OUT} items, and got ${items.length}. Split the list`);
    }
    const branches = Array.from(items, async (item, index) => {
      // Branches start only after the statements that follow the call.
      await undefined;
      try {
        return await branch(item, index);
      } catch (error) {
        say('warning', `${name}() item ${index} gives null, because it threw:`, error);
        deadBranches ??= { count: 0, first: `${name}() item ${index}: ${textOf(error)}` };
        deadBranches.count++;
        return null;
      }
    });
    return Promise.all(branches);
  }

  const areFunctions = (values: unknown[]): boolean => values.every((value) => typeof value === 'function');

  async function parallel(branches: (() => unknown)[]): Promise<unknown[]> {
    if (Array.isArray(branches) && areFunctions(branches)) return fanOut('parallel', branches, (branch) => branch());
    throw new TypeError('parallel() takes an array of functions, such as [() => agent(…)]');
  }

  async function pipeline(items: unknown[], ...stages: Stage[]): Promise<unknown[]> {
    if (!Array.isArray(items) || (items.length > 0 && !areFunctions(stages))) {
      throw new TypeError('pipeline() takes an array, then a function for each stage');
    }
    return fanOut('pipeline', items, async (item, index) => {
      let value = await item;
      for (const [done, stage] of stages.entries()) {
        if (value === null) {
          say('info', `pipeline() item ${index} is null, so it stops before stage ${done + 1}.`);
          break;
        }
        value = await stage(value, item, index);
      }
      return value;
    });
  }

  async function applyOrRedo(replies: Reply[], redo: (index: number, files: string[]) => Promise<Reply>) {
    async function merge(reply: Reply) {
      const result = reply?.patch ? ((await perform({ type: 'apply', ids: [reply.id] })) as ApplyResult) : null;
      return { reply, rejected: result?.rejected[0] ?? null };
    }
    const merges = [];
    for (const reply of replies) merges.push(await merge(reply));
    for (const [index, { rejected }] of merges.entries()) {
      const again = rejected?.reason === 'conflict' && (await redo(index, rejected.files));
      if (!again) continue;
      await perform({ type: 'discard', ids: [rejected.id] });
      merges[index] = await merge(again);
    }
    return merges;
  }

  /** The globals that a script does not share with the workflows that it calls. */
  function ownGlobals(args: unknown, childName?: string) {
    let currentPhase = childName;
    return {
      args,
      phase(title: unknown): void {
        currentPhase = childName ? `${childName}: ${title}` : String(title);
        emit({ type: 'phase', title: currentPhase });
      },
      async agent(prompt: unknown, options: Options): Promise<unknown> {
        const { label, phase = currentPhase, details, ...rest } = options ?? {};
        const display = { label: label ? String(label) : undefined, phase: phase ? String(phase) : currentPhase };
        const step = { type: 'agent', prompt: String(prompt), options: rest };
        const { value = null, agent } = await call(step, display, (code) => THROWN_FAILURES.includes(code));
        return details && value !== null
          ? { id: agent?.id ?? 'sa-00000000', value, patch: agent?.patch ?? null }
          : value;
      },
      async workflow(reference: string | { scriptPath?: string }, args: unknown): Promise<unknown> {
        if (childName) throw new Error('A workflow that another one called cannot call workflow() itself');
        const name = typeof reference === 'string' ? reference : reference?.scriptPath;
        const child = (await perform({ type: 'load', name, args })) as ScriptInput & { name: string };
        return outside.compile(child.body, child.file)(ownGlobals(child.args, child.name))();
      },
    };
  }

  const info = (...values: unknown[]): void => say('info', ...values);
  const { task, access, inRepository, dryRun } = input;
  const total = input.limits.maxTokens ?? null;
  Object.assign(globalThis, ownGlobals(input.args), {
    parallel,
    pipeline,
    log: info,
    console: {
      log: info,
      info,
      debug: info,
      error: (...values: unknown[]) => say('error', ...values),
      warn: (...values: unknown[]) => say('warning', ...values),
    },
    budget: Object.freeze({ total, spent: () => spent, remaining: () => Math.max(0, (total ?? Infinity) - spent) }),
    run: Object.freeze({ task, access, inRepository, dryRun }),
    ask: (text: unknown, options: Options) => perform({ type: 'ask', text, signOff: Boolean(options?.signOff) }),
    exec: (command: unknown, options: Options) => perform({ type: 'exec', command, timeoutMs: options?.timeoutMs }),
    applyPatches: (ids: unknown) => perform({ type: 'apply', ids }),
    applyOrRedo,
    discardPatches: (ids: unknown) => perform({ type: 'discard', ids }),
    artifact: (name: unknown, text: unknown) => perform({ type: 'artifact', name, text }),
    setTimeout(callback: () => void, delay: unknown): number {
      const ms = Math.min(Math.max(1, Math.ceil(Number(delay)) || 1), 2 ** 31 - 1);
      return send({ type: 'sleep', ms }, () => {
        try {
          callback();
        } catch (error) {
          say('error', 'A timer threw:', error);
        }
      });
    },
    clearTimeout: (id: number): void => void pending.delete(id),
  });

  function finishWith(thrown: unknown): void {
    const { name = 'Error', message = textOf(thrown), stack = '', result, failure } = Object(thrown);
    const error = { name, message: String(message), stack: String(stack), deliberate: result !== undefined, failure };
    outside.finish(JSON.stringify({ result, error } satisfies Finish));
  }

  const runScript = async (globals: object): Promise<unknown> => outside.compile(input.body, input.file)(globals)();
  const globals = ownGlobals(input.args);
  const runtime = {
    input,
    globals,
    maxFanOut: MAX_FAN_OUT,
    emit,
    runScript,
    call: (step: object, display?: object) => call(step, display, () => false),
  };

  (startPackage && walkPhases ? startPackage(runtime, walkPhases) : runScript(globals))
    .then((result) => outside.finish(JSON.stringify({ result, deadBranches } satisfies Finish)), finishWith)
    // A result that is not JSON, such as one with a cycle.
    .catch(finishWith);

  return {
    deliver(json) {
      const delivery: Delivery = JSON.parse(json);
      const receive = pending.get(delivery.id);
      pending.delete(delivery.id);
      spent += delivery.agent?.usage.totalTokens ?? 0;
      receive?.(delivery);
    },
    canContinue: () => pending.size > 0,
  };
}
