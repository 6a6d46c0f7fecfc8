import type { Run, WorkflowMeta } from '@zsw/core/contract';
import { ZswError } from '@zsw/core/contract/errors';
import {
  agentRequest,
  attemptCount,
  attemptsAcross,
  type Draft,
  workflowRequest,
} from '../../features/run-form/request.ts';
import { call } from '../../host/bridge.ts';
import { t } from './messages.ts';

export const wantsWorktree = (draft: Draft, isRepository: boolean): boolean =>
  attemptCount(draft) > 1 || (draft('worktree') ?? String(isRepository)) === 'true';

const missing = (what: 'noTask' | 'noDirectory' | 'noWorkflow') =>
  new ZswError('invalid_input', t(what), t(`${what}Remedy`));

function parseJson(text: string | undefined, whenBad: 'badArgs' | 'badSchema') {
  try {
    return text && JSON.parse(text);
  } catch (error) {
    throw new ZswError('invalid_input', t(whenBad), (error as Error).message);
  }
}

export async function startRun(draft: Draft, cwd: string, workflow: WorkflowMeta | undefined): Promise<Run> {
  if (!cwd) throw missing('noDirectory');
  // Asked again, so that a quick start cannot outrun the answer and edit a checkout directly.
  const { isRepository } = await call('projects.inspect', { cwd });
  const place = { cwd, worktree: wantsWorktree(draft, isRepository) };

  if (draft('kind') !== 'workflow') {
    if (!draft('task')?.trim()) throw missing('noTask');
    const { schema, ...fields } = agentRequest(draft, place);
    // As on the command line, anything but JSON is a description in words.
    const request = { ...fields, schema: /^[{[]/.test(schema ?? '') ? parseJson(schema, 'badSchema') : schema };
    const attempts = attemptCount(draft);
    if (attempts === 1) return call('agents.start', request);
    const across = { engines: attemptsAcross(draft, 'engines'), models: attemptsAcross(draft, 'models') };
    return (await call('agents.attempt', { ...request, attempts, ...across }))[0] as Run;
  }
  if (!workflow) throw missing('noWorkflow');
  const request = workflowRequest(draft, place, workflow);
  return call('workflows.start', { ...request, args: parseJson(request.args, 'badArgs') });
}
