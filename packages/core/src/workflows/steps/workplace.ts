import type { Environment, WorkflowRun } from '../../contract/index.ts';
import type { RunLog } from '../../store/run-log.ts';
import type { WorkflowDependencies } from '../dependencies.ts';
import type { Frozen } from '../frozen.ts';
import type { Progress } from '../progress.ts';
import type { StepJournal } from '../replay/step-journal.ts';

/** What all the steps of a live run share. */
export interface Workplace extends WorkflowDependencies {
  /** As it was when the run was started or resumed. */
  run: WorkflowRun;
  frozen: Frozen;
  env: Environment;
  /** The run's directory, or its worktree. */
  cwd: string;
  journal: StepJournal;
  progress: Progress;
  log: RunLog;
  /** Fires when the run ends, for whatever reason. */
  signal: AbortSignal;
}
