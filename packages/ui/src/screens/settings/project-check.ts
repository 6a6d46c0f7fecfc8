import type { Failure, ProjectReport } from '@zsw/core/contract';
import { toFailure } from '@zsw/core/contract/errors';
import { create } from 'zustand';
import { call } from '../../host/bridge.ts';

interface ProjectCheck {
  /** Set while it is under way. */
  checkId?: string;
  report?: ProjectReport;
  failure?: Failure;
}

/** By directory. They are kept here because a check goes on when its screen is left. */
export const useProjectChecks = create<Record<string, ProjectCheck | undefined>>(() => ({}));

export async function checkProject(cwd: string): Promise<void> {
  if (useProjectChecks.getState()[cwd]?.checkId) return;
  const checkId = crypto.randomUUID();
  useProjectChecks.setState({ [cwd]: { checkId } });
  const outcome = await call('projects.check', { cwd, checkId }).then(
    (report) => ({ report }),
    (error) => ({ failure: toFailure(error) }),
  );
  useProjectChecks.setState({ [cwd]: outcome });
}

/** Drops from a report what the user has acted on. */
export function amendReport(cwd: string, changes: Partial<ProjectReport>): void {
  const report = useProjectChecks.getState()[cwd]?.report;
  if (report) useProjectChecks.setState({ [cwd]: { report: { ...report, ...changes } } });
}
