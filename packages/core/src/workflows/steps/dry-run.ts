import { answerCheck } from '../../agents/index.ts';
import { type JsonSchema, ZswError } from '../../contract/index.ts';
import type { Outcome } from '../bridge.ts';
import type { AgentOrder } from './agent-steps.ts';
import { makeUp } from './made-up.ts';
import type { Step, StepCall, StepOf } from './step.ts';
import type { Workplace } from './workplace.ts';

const would = ({ store, run }: Workplace, text: string): void => store.logs.note(run.id, 'info', `Would ${text}`);

export async function pretendAgent(
  { label = 'an agent', phase }: StepCall,
  { request }: AgentOrder,
  place: Workplace,
): Promise<Outcome> {
  const { gate } = place.progress;
  const schema = request.schema as JsonSchema | undefined;
  const { maxAgents } = gate.limits;
  if (++gate.launched > maxAgents) {
    const remedy = 'Raise --max-agents, unless a loop is waiting for an answer that is never made up.';
    throw new ZswError('limit_exceeded', `The dry run has reached its limit of ${maxAgents} agents.`, remedy);
  }
  if (schema) await answerCheck(schema);
  would(place, `ask ${label} (${phase}): ${request.task}`);
  return { value: schema ? makeUp(schema) : `A made-up answer from ${label}.` };
}

/** What a dry run gives in place of the steps that would wait for the user or change something. */
export function pretend(
  step: Exclude<Step, StepOf<'agent' | 'invalid' | 'load' | 'artifact' | 'sleep'>>,
  place: Workplace,
): unknown {
  switch (step.type) {
    case 'exec':
      would(place, `run: ${step.command}`);
      return { exitCode: 0, output: '', truncated: false };
    case 'hook':
    case 'check':
      would(place, `run the ${step.type}: ${step.written}`);
      return null;
    case 'approval':
      return would(place, `ask you: ${step.text}`);
    case 'ask':
      would(place, `ask you: ${step.text}`);
      return step.signOff || 'A made-up answer.';
    case 'apply':
      return { applied: step.ids, rejected: [] };
    case 'discard':
    case 'lessons':
      return undefined;
  }
}
