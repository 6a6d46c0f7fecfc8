import type { Approvals, Guards, Trust } from '../access/index.ts';
import type { Agents } from '../agents/index.ts';
import type { Engines } from '../engines/index.ts';
import type { Patches } from '../patches/index.ts';
import type { Store } from '../store/index.ts';

export interface WorkflowDependencies {
  store: Store;
  agents: Agents;
  engines: Engines;
  patches: Patches;
  guards: Guards;
  approvals: Approvals;
  trust: Trust;
}
