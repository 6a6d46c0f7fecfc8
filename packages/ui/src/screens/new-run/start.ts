import type { Run, WorkflowMeta } from '@zsw/core/contract';
import { ZswError } from '@zsw/core/contract/errors';
import { call } from '../../host/bridge.ts';
import { t } from './messages.ts';
import { agentRequest, type Draft, workflowRequest } from './request.ts';

export const wantsWorktree = (draft: Draft, isRepository: boolean): boolean =>
  (draft('worktree') ?? String(isRepository)) === 'true';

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
    return call('agents.start', agentRequest(draft, place));
  }
  if (!workflow) throw missing('noWorkflow');
  const request = workflowRequest(draft, place, workflow);
  return call('workflows.start', { ...request, args: parseArgs(request.args) });
}
