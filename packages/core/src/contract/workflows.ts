export interface PhaseProgress {
  title: string;
  total: number;
  running: number;
  done: number;
  failed: number;
}

/** What a workflow's record has beyond an agent's. */
export interface WorkflowProgress {
  workflow: string;
  phases: PhaseProgress[];
  agents: { total: number; done: number; failed: number; reused: number };
}

export const workflowCalls = {};
