import { createRequire } from 'node:module';
import { dirname, relative, resolve } from 'node:path';
import { compileFunction, constants } from 'node:vm';
import { ZswError } from '../../contract/errors.ts';
import type { Outcome, ScriptEvent, ScriptInput } from '../bridge.ts';

/** The child process's end of the bridge. */
interface Link {
  emit(event: ScriptEvent): void;
  /** Null once the run is stopping. */
  call(step: object): Promise<Outcome | null>;
  signal: AbortSignal;
}

interface AgentRequest {
  prompt?: string;
  cwd?: string;
  model?: string;
  timeoutMs?: number;
}

const REJECTED_FAILURES = ['invalid_input', 'directory_not_found', 'model_not_found', 'no_model'];

/** From the frozen text and not the file, as CommonJS whatever the nearest package.json says. */
function load({ body, file }: ScriptInput): { run?: (context: object) => unknown } {
  const module = { exports: {} };
  const options = { filename: file, importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
  const evaluate = compileFunction(body, ['exports', 'require', 'module', '__filename', '__dirname'], options);
  evaluate.call(module.exports, module.exports, createRequire(file), module, file, dirname(file));
  return module.exports;
}

function phaseResultOf(outcome: Outcome | null) {
  const { value, failure, agent } = outcome ?? {};
  if (failure && REJECTED_FAILURES.includes(failure.code)) throw ZswError.from(failure);
  const ok = typeof value === 'string';
  return {
    ok,
    sessionId: agent?.id ?? null,
    response: ok ? value : '',
    usage: agent?.usage ?? null,
    exitCode: ok ? 0 : null,
    timedOut: failure?.code === 'timed_out',
    stderrTail: null,
    ...(!ok && { error: outcome ? (failure?.message ?? 'skipped') : 'aborted' }),
    ...(!outcome && { aborted: true }),
  };
}

/** Runs a zsw 1.0 module with the `ctx` that it expects, and gives what it returned. */
export async function runModule(input: ScriptInput, { emit, call, signal }: Link): Promise<unknown> {
  const { task, cwd, model, timeoutMs } = input;
  const log = (text: unknown): void => emit({ type: 'log', level: 'info', text: String(text) });
  const onPhase = ({ phase, status }: { phase: string; status: string }): void => log(`${phase}: ${status}`);

  async function runAgent({ prompt, cwd: own = cwd, model, timeoutMs }: AgentRequest = {}) {
    const step = { type: 'agent', prompt, options: { model, timeoutMs }, cwd: relative(cwd, resolve(cwd, own)) };
    return phaseResultOf(await call(step));
  }

  const workflow = load(input);
  if (typeof workflow?.run !== 'function') throw new Error(`${input.file} does not export a run function`);
  const { maxConcurrent } = input.limits;
  const params = {
    ...Object(input.args),
    ...(maxConcurrent && { maxConcurrent }),
    ...(input.agentTimeoutMs && { timeoutMsPerPhase: input.agentTimeoutMs }),
    onPhase,
  };
  const result = await workflow.run({ task, cwd, model, signal, timeoutMs, params, log, runAgent });
  const { markdown, json = null } = Object(result);
  if (typeof result === 'string' || (typeof markdown === 'string' && typeof json === 'object')) return result;
  throw new Error('run() must return a string or { markdown, json }');
}
