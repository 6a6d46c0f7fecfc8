import { setTimeout as sleep } from 'node:timers/promises';
import { runCommand } from '../../access/index.ts';
import { type ApplyResult, ZswError } from '../../contract/index.ts';
import { findWorkflow, libraryScope, resolveInputs, scriptBody } from '../../library/index.ts';
import { markedEnv } from '../../system/processes.ts';
import { saveArtifact } from '../artifacts.ts';
import { refusalOf, type Step, type StepOf } from '../step.ts';
import type { Workplace } from './workplace.ts';

async function execute({ command, timeoutMs }: StepOf<'exec'>, place: Workplace) {
  const { guards, run, cwd, env, log } = place;
  const deadline = timeoutMs ? [AbortSignal.timeout(timeoutMs)] : [];
  const item = log.begin({ type: 'tool', name: 'exec', subject: command, input: '', text: '', state: 'running' });
  try {
    const result = await runCommand(guards, {
      runId: run.id,
      cwd,
      command,
      access: run.access,
      env: markedEnv(env, run.id),
      signal: AbortSignal.any([place.signal, ...deadline]),
      onOutput: (text) => log.terminal(text),
    });
    log.finish(item, { text: result.output, state: result.exitCode === 0 ? 'done' : 'failed' });
    return result;
  } catch (error) {
    log.finish(item, { state: 'failed' });
    if (!deadline[0]?.aborted) throw error;
    throw new ZswError(
      'timed_out',
      `This command took over ${timeoutMs} ms: ${command}.`,
      'Give it a longer timeoutMs.',
    );
  }
}

async function ask({ text, signOff }: StepOf<'ask'>, { approvals, run, signal }: Workplace) {
  const question = { kind: signOff ? 'sign-off' : 'question', subject: text, reason: null } as const;
  const answer = await approvals.ask(run.id, question, signal);
  if (signOff) return answer.decision === 'allow';
  return answer.decision === 'text' ? answer.text : null;
}

function requireOwnAgents(ids: string[], { store, run }: Workplace): void {
  const stranger = ids.find((id) => store.runs.find(id)?.parentId !== run.id);
  if (!stranger) return;
  const remedy = 'Pass the `id` that agent() gives with `details: true`.';
  throw new ZswError('invalid_input', `"${stranger}" is not an agent of this run.`, remedy);
}

async function apply({ ids }: StepOf<'apply'>, place: Workplace): Promise<ApplyResult> {
  const { patches, run, env, signal } = place;
  if (run.access === 'read-only') {
    throw new ZswError('access_denied', 'A read-only run cannot apply patches.', 'Run it with --access workspace.');
  }
  requireOwnAgents(ids, place);
  if (ids.length === 0) return { applied: [], rejected: [] };
  return patches.landing.apply({ ids, dryRun: false }, { env, signal });
}

function discard({ ids }: StepOf<'discard'>, place: Workplace): void {
  requireOwnAgents(ids, place);
  for (const id of ids) if (place.store.runs.get(id).patch?.state === 'pending') place.patches.discard(id);
}

/** The child's text is the step's result, so it is frozen as the parent's is. */
async function load({ name: wanted, args }: StepOf<'load'>, { store, run, env }: Workplace) {
  const { name, file, text, dialect, meta } = await findWorkflow(wanted, libraryScope(store, run.cwd, env));
  if (dialect === 'script') return { name, file, body: scriptBody(text), args: resolveInputs(meta, args) };
  throw new ZswError('invalid_script', `${name} is a Node module, which a script cannot call.`, 'Run it by itself.');
}

/** What a dry run gives in place of the steps that would wait for the user or change something. */
function pretend(step: StepOf<'exec' | 'ask' | 'apply' | 'discard'>, { log }: Workplace): unknown {
  const would = (text: string): void => void log.add({ type: 'notice', level: 'info', text: `Would ${text}` });
  switch (step.type) {
    case 'exec':
      would(`run: ${step.command}`);
      return { exitCode: 0, output: '', truncated: false };
    case 'ask':
      would(`ask you: ${step.text}`);
      return step.signOff || 'A made-up answer.';
    case 'apply':
      return { applied: step.ids, rejected: [] };
    case 'discard':
      return undefined;
  }
}

/** Carries out any step but an agent, and gives its value. */
export async function performPlainStep(step: Exclude<Step, { type: 'agent' }>, place: Workplace): Promise<unknown> {
  const { store, run, progress, signal } = place;
  if (step.type === 'invalid') throw refusalOf(step);
  if (step.type === 'load') return load(step, place);
  if (step.type === 'artifact') return saveArtifact(store.paths.runDir(run.id), step.name, step.text);
  if (step.type === 'sleep') return sleep(step.ms, null, { signal });
  if (run.dryRun) return pretend(step, place);
  if (step.type === 'ask') return ask(step, place);
  if (step.type === 'discard') return discard(step, place);
  signal.throwIfAborted();
  await progress.gate.whileNotPaused(signal);
  return step.type === 'exec' ? execute(step, place) : apply(step, place);
}
