import type { HookEvent } from '../../contract/index.ts';
import type { Reference, ShellProgram } from '../../library/index.ts';
import type { Delivery, PackageInput, ScriptEvent, ScriptInput } from '../bridge.ts';
import type { runPhases } from './phases.ts';

export type Options = Record<string, unknown> | null | undefined;

interface ScriptGlobals {
  args: unknown;
  phase(title: unknown): void;
  agent(prompt: unknown, options: Options): Promise<unknown>;
}

/** What the script API lends to the code that runs a package. Scripts never get hold of it. */
export interface Runtime {
  input: ScriptInput;
  globals: ScriptGlobals;
  maxFanOut: number;
  emit(event: ScriptEvent): void;
  /** Gives a failure like any other outcome. */
  call(step: object, display?: { label: string; phase: string }): Promise<Delivery>;
  runScript(globals: ScriptGlobals): Promise<unknown>;
}

/** What phases are built from. */
export interface PackageTools extends Runtime {
  /** Throws for a failure, in words that are meant for the user. */
  must(step: object): Promise<unknown>;
  /** Runs an event's hooks in turn, and gives what they printed. */
  hooks(event: HookEvent, phase?: string): Promise<string[]>;
  /** `scope` holds `phases` and `item`, where there are any. */
  lookUp(reference: Reference, scope: object): unknown;
  textOf(value: unknown): string;
  programStep(program: ShellProgram, scope: object): object;
  withContext(prompt: string, context: string[]): string;
}

/**
 * Runs a package's phases or script between its hooks, and then has its lessons drawn.
 *
 * This function's source is evaluated inside the sandbox, so it can use nothing else in this file.
 */
export async function runPackage(runtime: Runtime, walkPhases: typeof runPhases): Promise<unknown> {
  const MAX_ACCOUNT_LENGTH = 100_000;
  const { input, globals, call, emit } = runtime;
  const { hooks: declared, phases, lessons, runFolder } = input.package as PackageInput;
  const known = { inputs: Object(input.args), run: { folder: runFolder, task: input.task } };

  const textOf = (value: unknown): string =>
    typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value, null, 2);
  const lookUp = (reference: Reference, scope: object): unknown =>
    reference.reduce<unknown>((value, key) => (Object.hasOwn(Object(value), key) ? Object(value)[key] : undefined), {
      ...known,
      ...scope,
    });
  const programStep = ({ written, command, values }: ShellProgram, scope: object): object => ({
    written,
    command,
    values: values.map((reference) => textOf(lookUp(reference, scope))),
  });
  const withContext = (prompt: string, context: string[]): string =>
    context.length > 0 ? [prompt, '## Context', ...context].join('\n\n') : prompt;

  async function must(step: object): Promise<unknown> {
    const { value, failure } = await call(step);
    if (failure) throw Object.assign(new Error(failure.message), { failure });
    return value;
  }

  const hookSteps = (event: HookEvent, phase?: string, status?: string): object[] =>
    // A run that an older version stored lacks the newer events.
    (declared[event] ?? []).map((hook) => ({ type: 'hook', event, phase, status, ...programStep(hook, {}) }));

  async function hooks(event: HookEvent, phase?: string, status?: string): Promise<string[]> {
    const printed: string[] = [];
    for (const step of hookSteps(event, phase, status)) printed.push((await must(step)) as string);
    return printed.filter(Boolean);
  }

  /** A script's phase begins with its first agent. It ends at the next `phase()` or with the script, once its agents have. */
  async function runScript(shared: string[]): Promise<unknown> {
    const open = new Map<string, { context: Promise<string[]>; agents: Promise<unknown>[] }>();
    let current = 'Agents';
    let inherited = Promise.resolve(shared);

    function close(title: string): void {
      const { agents } = open.get(title) ?? {};
      if (!open.delete(title) || declared.afterPhase.length === 0) return;
      inherited = inherited.then(async (context) => {
        await Promise.allSettled(agents ?? []);
        return [...context, ...(await hooks('afterPhase', title))];
      });
    }

    const wrapped: ScriptGlobals = {
      ...globals,
      phase(title) {
        if (String(title) !== current) close(current);
        current = String(title);
        globals.phase(title);
      },
      agent(prompt, options) {
        const phase = String(options?.phase || current);
        const begin = async (context: string[]) => [...context, ...(await hooks('beforePhase', phase))];
        const entry = open.get(phase) ?? { context: inherited.then(begin), agents: [] };
        open.set(phase, entry);
        const answer = entry.context.then((context) =>
          globals.agent(withContext(String(prompt), context), { ...options, phase }),
        );
        entry.agents.push(answer);
        return answer;
      },
    };
    // The modules of lib/ see only these.
    Object.assign(globalThis, wrapped);
    const result = await runtime.runScript(wrapped);
    for (const title of [...open.keys()]) close(title);
    await inherited;
    return result;
  }

  async function drawLessons(account: string): Promise<void> {
    const prompt = [
      `A run of this workflow has just ended. Propose additions to ${lessons}, which every later run is given.`,
      'A lesson is one sentence that would have saved this run a mistake or a search, and that holds beyond this task.',
      'Leave out what the knowledge says already. No lessons is a good answer.',
      `## The run\n\n${account.slice(-MAX_ACCOUNT_LENGTH)}`,
    ].join('\n\n');
    const list = { type: 'array', maxItems: 10, items: { type: 'string', maxLength: 1000 } };
    const schema = { type: 'object', required: ['lessons'], properties: { lessons: list } };
    const step = { type: 'agent', prompt, options: { schema, access: 'read-only' } };
    const { value, agent } = await call(step, { label: 'lessons', phase: 'Lessons' });
    if (value && agent) await must({ type: 'lessons', agentId: agent.id, lessons: Object(value).lessons });
  }

  const tools = { ...runtime, must, hooks, lookUp, textOf, programStep, withContext };
  const leaveToHost = (...events: HookEvent[]): void =>
    emit({ type: 'standing-hooks', steps: events.flatMap((event) => hookSteps(event)) });
  leaveToHost('afterRun');
  const context = await hooks('beforeRun');
  leaveToHost('beforeResume', 'afterRun');
  const work =
    phases.length > 0
      ? walkPhases(tools, phases, context)
      : runScript(context).then((result) => ({ result, account: textOf(result) }));
  const { result, account } = await work;
  try {
    const last = await hooks('afterRun', undefined, 'ok').finally(() => leaveToHost());
    if (lessons) await drawLessons(withContext(account, last));
  } catch (error) {
    throw Object.assign(error as Error, { result });
  }
  return result;
}
