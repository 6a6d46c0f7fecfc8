import { setTimeout as sleep } from 'node:timers/promises';
import { type ApplyResult, ZswError } from '../../contract/index.ts';
import { findWorkflow, libraryScope, resolveInputs, scriptBody } from '../../library/index.ts';
import { proposeLessons } from '../packages/lessons.ts';
import { runCheck, runHook } from '../packages/programs.ts';
import { runFolderOf, saveArtifact } from '../run-folder/index.ts';
import { pretend } from './dry-run.ts';
import { execute } from './execute.ts';
import { refusalOf, type Step, type StepOf } from './step.ts';
import type { Workplace } from './workplace.ts';

async function ask({ text, signOff }: StepOf<'ask'>, { approvals, run, signal }: Workplace) {
  const question = { kind: signOff ? 'sign-off' : 'question', subject: text, reason: null } as const;
  const answer = await approvals.ask(run.id, question, signal);
  if (signOff) return answer.decision === 'allow';
  return answer.decision === 'text' ? answer.text : null;
}

/** A refusal is a failure, so that a resume asks again. */
async function approve({ phase, text }: StepOf<'approval'>, place: Workplace): Promise<void> {
  if (await ask({ type: 'ask', text, signOff: true }, place)) return;
  const remedy = `Change what you want changed. To be asked again: zsw resume --id ${place.run.id}`;
  throw new ZswError('declined', `You did not sign off "${phase}", so nothing that needs it has run.`, remedy);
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
  const { entry: _, ...result } = await patches.landing.apply({ ids, dryRun: false }, { env, signal });
  return result;
}

function discard({ ids }: StepOf<'discard'>, place: Workplace): void {
  requireOwnAgents(ids, place);
  for (const id of ids) if (place.store.runs.get(id).patch?.state === 'pending') place.patches.discard(id);
}

/** The child's text is the step's result, so it is frozen as the parent's is. */
async function load({ name: wanted, args }: StepOf<'load'>, { store, run, env }: Workplace) {
  const { name, file, text, dialect, meta } = await findWorkflow(wanted, libraryScope(store, run.cwd, env));
  if (dialect === 'script') return { name, file, body: scriptBody(text), args: resolveInputs(meta, args) };
  const kind = dialect === 'module' ? 'a Node module' : 'a package';
  throw new ZswError('invalid_script', `${name} is ${kind}, which a script cannot call.`, 'Run it by itself.');
}

/** Carries out any step but an agent, and gives its value. */
export async function performPlainStep(step: Exclude<Step, { type: 'agent' }>, place: Workplace): Promise<unknown> {
  const { store, run, progress, signal } = place;
  if (step.type === 'invalid') throw refusalOf(step);
  if (step.type === 'load') return load(step, place);
  if (step.type === 'artifact') return saveArtifact(runFolderOf(store, run), step.name, step.text);
  if (step.type === 'sleep') return sleep(step.ms, null, { signal });
  if (run.dryRun) return pretend(step, place);
  if (step.type === 'ask') return ask(step, place);
  if (step.type === 'approval') return approve(step, place);
  if (step.type === 'discard') return discard(step, place);
  if (step.type === 'lessons') {
    requireOwnAgents([step.agentId], place);
    return proposeLessons(step, place);
  }
  signal.throwIfAborted();
  await progress.gate.whileNotPaused(signal);
  if (step.type === 'hook') return runHook(step, place);
  if (step.type === 'check') return runCheck(step, place);
  return step.type === 'exec' ? execute(step, place) : apply(step, place);
}
