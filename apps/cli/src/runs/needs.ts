import { shellWord } from '@zsw/core/command-line';
import type { ApprovalRequest, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';

const ASKS: Record<ApprovalRequest['kind'], string> = {
  read: 'asks to read',
  write: 'asks to write',
  network: 'asks to connect to',
  command: 'asks to run',
  tool: 'asks to use the tool',
  'sign-off': 'asks for sign-off:',
  question: 'asks:',
};

const LIMIT_FLAGS = { maxAgents: '--max-agents', maxTokens: '--max-tokens', maxCost: '--max-cost' };

/** Something that keeps a run from moving, with the command that helps. */
interface Need {
  /** Stays the same for as long as the need lasts. */
  key: string;
  text: string;
}

function clockTime(time: number): string {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString() ? date.toLocaleTimeString() : date.toLocaleString();
}

export function describeRequest({ id }: Run, request: ApprovalRequest): string {
  const { id: requestId, kind, subject, reason, prefix, folder } = request;
  // The line names its request, so that typing it late cannot allow another.
  const line = (answer: string): string => `\n  zsw answer --id ${id} ${answer} --request ${requestId}`;
  // The margin keeps an agent's own lines from passing for ours.
  const asked = [`${id} ${ASKS[kind]} ${subject}`, ...(reason ? [reason] : [])].join('\n').replaceAll('\n', '\n  | ');
  if (kind === 'question') return asked + line('--text "…"');
  const alike = Object.entries({ prefix, folder }).map(([flag, value]) =>
    value && !value.includes('\n') ? line(`--allow --scope project --${flag} ${shellWord(value)}`) : '',
  );
  return asked + line('--allow') + alike.join('') + line('--deny');
}

function describeRateLimit({ id, resumesAt }: Run): string {
  const when = resumesAt && resumesAt > Date.now() ? `at ${clockTime(resumesAt)}` : 'as other agents finish';
  return `${id} is waiting out a rate limit, and goes on ${when}.`;
}

function describeHalt(run: Run): string | null {
  const resume = `zsw resume --id ${run.id}`;
  if (run.waitingFor === 'resume') return `${run.id} is paused.\n  ${resume}`;
  if (run.kind === 'workflow' && run.waitingFor === 'budget' && run.limitReached) {
    if (run.limitReached === 'tryFirst') {
      return `${run.id} has ended its trial. To see it, and to release the rest:\n  zsw list --parent ${run.id}\n  ${resume} --try-first none`;
    }
    const flag = LIMIT_FLAGS[run.limitReached];
    const limit = run.limits[run.limitReached] ?? 0;
    return `${run.id} has reached its budget, ${flag} ${limit}. To raise it:\n  ${resume} ${flag} ${limit * 2}`;
  }
  if (run.waitingFor === 'take-over') return `${run.id} is taken over, and goes on when that terminal is left.`;
  if (run.waitingFor === 'rate-limit' || run.resumesAt) return describeRateLimit(run);
  if (run.kind === 'agent' && run.quietSince !== null) {
    return `${run.id} has shown no activity for a long time.\n  zsw logs --id ${run.id}`;
  }
  return null;
}

export function needsOf(run: Run): Need[] {
  const remarks = [describeHalt(run), run.kind === 'workflow' && isLive(run.status) && run.sizeWarning];
  return [
    ...run.requests.map((request) => ({ key: request.id, text: describeRequest(run, request) })),
    ...remarks.flatMap((text) => (text ? { key: text, text } : [])),
  ];
}
