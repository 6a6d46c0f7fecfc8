import type { WorkflowListing } from '@zsw/core/contract';
import { BY_PATH, type Draft, workflowName } from '../../features/run-form/request.ts';
import { type Loading, useQuery } from '../../host/use-query.ts';

export interface WorkflowChoice {
  all: WorkflowListing[];
  chosen: Loading<WorkflowListing>;
}

/** A name has to be exactly one in the list. Anything else is given as a path. */
export function useWorkflowChoice(draft: Draft, cwd: string | null): WorkflowChoice {
  const place = draft('kind') === 'workflow' && cwd ? { cwd } : null;
  const workflow = workflowName(draft);
  const isPath = draft('workflow') === BY_PATH;
  const { data: all = [], failure } = useQuery('library.workflows', place);
  const atPath = useQuery('library.workflow', place && isPath && workflow ? { ...place, workflow } : null);
  return { all, chosen: isPath ? atPath : { data: all.find(({ name }) => name === workflow), failure } };
}
