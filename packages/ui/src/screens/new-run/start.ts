import type { Run, WorkflowMeta } from '@zsw/core/contract';
import { ZswError } from '@zsw/core/contract/errors';
import { call } from '../../host/bridge.ts';
import { t } from './messages.ts';
import { agentRequest, attemptCount, attemptModels, type Draft, workflowRequest } from './request.ts';

export const wantsWorktree = (draft: Draft, isRepository: boolean): boolean =>
  attemptCount(draft) > 1 || (draft('worktree') ?? String(isRepository)) === 'true';

const missing = (what: 'noTask' | 'noDirectory' | 'noWorkflow') =>
  new ZswError('invalid_input', t(what), t(`${what}Remedy`));

function parseArgs(text: string | undefined): unknown {
  try {
    return text && JSON.parse(text);
  } catch (error) {
    throw new ZswError('invalid_input', t('badArgs'), (error as Error).message);
  }
}

export async function startRun(draft: Draft, cwd: string, workflow: WorkflowMeta | undefined): Promise<Run> {
  if (!cwd) throw missing('noDirectory');
  // Asked again, so that a quick start cannot outrun the answer and edit a checkout directly.
  const { isRepository } = await call('projects.inspect', { cwd });
  const place = { cwd, worktree: wantsWorktree(draft, isRepository) };

  if (draft('kind') !== 'workflow') {
    if (!draft('task')?.trim()) throw missing('noTask');
    const request = agentRequest(draft, place);
    const attempts = attemptCount(draft);
    if (attempts === 1) return call('agents.start', request);
    return (await call('agents.attempt', { ...request, attempts, models: attemptModels(draft) }))[0] as Run;
  }
  if (!workflow) throw missing('noWorkflow');
  const request = workflowRequest(draft, place, workflow);
  return call('workflows.start', { ...request, args: parseArgs(request.args) });
}
