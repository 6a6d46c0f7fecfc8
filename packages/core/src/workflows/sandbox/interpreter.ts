import variant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from 'quickjs-emscripten-core';
import type { Failure } from '../../contract/index.ts';
import {
  endedBy,
  NEVER_SETTLES,
  OUT_OF_MEMORY,
  type ScriptEvent,
  type ScriptInput,
  scriptGaveUp,
  scriptThrew,
} from '../bridge.ts';
import { localize, prepareLanguage } from './language.ts';
import { runPackage } from './package-api.ts';
import { runPhases } from './phases.ts';
import { type Finish, startScript } from './script-api.ts';
import { webAssembly } from './web-assembly.ts';

const PAGES_PER_MEGABYTE = 16;
const MEMORY_MEGABYTES = 512;
const STACK_BYTES = 1024 ** 2;
/** What a script may send between two deliveries. */
const MAX_EVENTS = 50_000;
const MAX_EVENT_CHARACTERS = 256 * 1024 ** 2;
const MAX_RESULT_CHARACTERS = 50_000_000;
const API_FILE = 'zsw:api';

/** These say all that there is to say, and no line of a script is to blame. */
const PACKAGE_FAILURES = ['hook_failed', 'check_failed', 'declined'];

const FLOOD: Failure = {
  code: 'limit_exceeded',
  message: `The script made over ${MAX_EVENTS} calls, or sent over 256 MB, without waiting for any of them.`,
  remedy: 'Look for a loop that never ends, or one that lacks an await.',
};

const HUGE_RESULT: Failure = {
  code: 'limit_exceeded',
  message: `The script's result is over ${MAX_RESULT_CHARACTERS} characters long.`,
  remedy: 'Keep the bulk of it with artifact(), and run the script with --from.',
};

function failureOf({ name, message, stack, deliberate, failure }: NonNullable<Finish['error']>): Failure {
  if (failure && PACKAGE_FAILURES.includes(failure.code))
    return { code: failure.code, message, remedy: String(failure.remedy) };
  if (message === 'out of memory' || message === 'string too long') return OUT_OF_MEMORY;
  if (deliberate || failure) return scriptGaveUp(failure ? `${message} ${failure.remedy}` : message);
  const places = stack.matchAll(/^\s*at (?:.*? \()?(.+?:\d+):\d+\)?$/gm).map(([, place]) => place);
  const place = places.find((each) => !each?.startsWith(API_FILE));
  const cause = message === 'stack overflow' ? 'The recursion is too deep' : `${name}: ${message}`;
  return scriptThrew(place ? `${cause} (${place})` : cause);
}

/**
 * Starts a script in QuickJS, and gives the function that takes deliveries. Both directions carry JSON.
 * The interpreter lives as long as its thread, so only what is made for each delivery is disposed of.
 */
export async function interpret(
  { input, wasmModule }: { input: ScriptInput; wasmModule: object },
  post: (event: string) => void,
): Promise<(json: string) => void> {
  // QuickJS cannot count its allocations under Emscripten, so the limit is set on the memory itself.
  const wasmMemory = new webAssembly.Memory({
    initial: 16 * PAGES_PER_MEGABYTE,
    maximum: MEMORY_MEGABYTES * PAGES_PER_MEGABYTE,
  });
  const context = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory, wasmModule }))).newContext();
  context.runtime.setMaxStackSize(STACK_BYTES);
  let ended = false;
  let sent = { events: 0, characters: 0 };

  /** With no room left even for an error, QuickJS throws null or drops the job. */
  const isFull = (): boolean => wasmMemory.buffer.byteLength > 0.9 * MEMORY_MEGABYTES * 1024 ** 2;

  function end(event: ScriptEvent): void {
    if (!ended) post(JSON.stringify(event));
    ended = true;
  }

  const lent: Record<string, (...texts: string[]) => QuickJSHandle | undefined> = {
    emit(event) {
      sent = { events: sent.events + 1, characters: sent.characters + event.length };
      if (sent.events > MAX_EVENTS || sent.characters > MAX_EVENT_CHARACTERS) end(endedBy(FLOOD));
      if (!ended) post(event);
    },
    finish(json) {
      if (json.length > MAX_RESULT_CHARACTERS) return void end(endedBy(HUGE_RESULT));
      const { result, error, deadBranches }: Finish = JSON.parse(json);
      if (error?.message === 'null' && isFull()) end(endedBy(OUT_OF_MEMORY));
      end({ type: 'end', result, deadBranches, failure: error ? failureOf(error) : null });
    },
    // All on the first line, so that errors name the lines of the file. The inner function may declare any name.
    compile: (body, file) =>
      context.unwrapResult(
        context.evalCode(
          `(function ({ args, phase, agent, workflow }) { return async () => {'use strict';${body}\n} })`,
          file,
        ),
      ),
    localize: (request) => context.newString(localize(request)),
  };
  const outside = context.newObject();
  for (const [name, lend] of Object.entries(lent)) {
    const handle = context.newFunction(name, (...texts) => lend(...texts.map((text) => context.getString(text))));
    context.setProp(outside, name, handle);
  }

  const evaluate = (source: unknown): QuickJSHandle => context.unwrapResult(context.evalCode(`(${source})`, API_FILE));
  const invoke = (target: QuickJSHandle, ...values: QuickJSHandle[]): QuickJSHandle =>
    context.unwrapResult(context.callFunction(target, context.undefined, ...values));

  invoke(evaluate(prepareLanguage), context.getProp(outside, 'localize'));
  const modules = new Map(Object.entries(input.package?.modules ?? {}));
  if (modules.size > 0) {
    context.runtime.setModuleLoader(
      (name) => modules.get(name) ?? { error: new Error(`${name} cannot be imported here`) },
    );
  }
  const forPackage = input.package ? [runPackage, runPhases].map(evaluate) : [];
  const inside = invoke(evaluate(startScript), outside, context.newString(JSON.stringify(input)), ...forPackage);
  const deliver = context.getProp(inside, 'deliver');
  const canContinue = context.getProp(inside, 'canContinue');

  function runUntilWaiting(): void {
    context.unwrapResult(context.runtime.executePendingJobs());
    if (!invoke(canContinue).consume(context.dump)) end(endedBy(isFull() ? OUT_OF_MEMORY : NEVER_SETTLES));
    if (!ended) post(JSON.stringify({ type: 'waiting' } satisfies ScriptEvent));
    sent = { events: 0, characters: 0 };
  }

  runUntilWaiting();
  return (json) => {
    if (ended) return;
    context.newString(json).consume((delivery) => invoke(deliver, delivery).dispose());
    runUntilWaiting();
  };
}
