import type { ApprovalRequest, Run } from '@zsw/core/contract';

const ASKS: Record<ApprovalRequest['kind'], string> = {
  read: 'asks to read',
  write: 'asks to write',
  network: 'asks to connect to',
  command: 'asks to run',
  tool: 'asks to use the tool',
  'sign-off': 'asks for sign-off:',
  question: 'asks:',
};

/** Something that keeps a run from moving, with the command that helps. */
export interface Need {
  /** Stays the same for as long as the need lasts. */
  key: string;
  text: string;
}

function describeRequest({ id }: Run, { kind, subject, reason }: ApprovalRequest): string {
  const answer = `zsw answer --id ${id} ${kind === 'question' ? '--text "…"' : '--allow    (or --deny)'}`;
  // The margin keeps an agent's own lines from passing for ours.
  const asked = [`${id} ${ASKS[kind]} ${subject}`, ...(reason ? [reason] : [])].join('\n').replaceAll('\n', '\n  | ');
  return `${asked}\n  ${answer}`;
}

function describeHalt(run: Run): string | null {
  const resume = `zsw resume --id ${run.id}`;
  if (run.waitingFor === 'resume') return `${run.id} is paused.\n  ${resume}`;
  if (run.waitingFor === 'budget') {
    return `${run.id} has reached its budget. Raise --max-agents, --max-tokens or --max-cost:\n  ${resume} --max-… N`;
  }
  if (run.waitingFor === 'rate-limit') return `${run.id} is waiting out a rate limit.`;
  if (run.kind === 'agent' && run.quietSince !== null) {
    return `${run.id} has shown no activity for a long time.\n  zsw logs --id ${run.id}`;
  }
  return null;
}

export function needsOf(run: Run): Need[] {
  const halt = describeHalt(run);
  const requests = run.requests.map((request) => ({ key: request.id, text: describeRequest(run, request) }));
  return halt ? [...requests, { key: halt, text: halt }] : requests;
}
