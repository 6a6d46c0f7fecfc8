import { Approvals, Guards, Trust } from '../access/index.ts';
import { Agents, Consoles } from '../agents/index.ts';
import type { CallName, CallOutput, CheckedInput, Environment, HostStatus } from '../contract/index.ts';
import { Engines } from '../engines/index.ts';
import { Patches } from '../patches/index.ts';
import { Previews } from '../previews/index.ts';
import { openStore, type Store } from '../store/index.ts';
import type { DataPaths } from '../system/paths.ts';
import { startReaper } from '../system/processes.ts';
import { Workflows } from '../workflows/index.ts';
import { ProjectDoctor } from './doctor/project.ts';
import type { Viewer } from './feed/viewer.ts';
import { Sample } from './sample/index.ts';

/** Who is calling. */
export interface Caller {
  env: Environment;
  /** Fires when the client hangs up or the host stops. */
  signal: AbortSignal;
  viewer: Viewer;
}

/** The host's side of a group of calls in the contract. */
export type Handlers<Calls> = {
  [Name in keyof Calls & CallName]: (
    input: CheckedInput<Name>,
    caller: Caller,
  ) => CallOutput<Name> | Promise<CallOutput<Name>>;
};

export interface HostControl {
  status(): HostStatus;
  stop(): void;
}

export interface Services {
  host: HostControl;
  store: Store;
  reaper: ReturnType<typeof startReaper>;
  approvals: Approvals;
  trust: Trust;
  guards: Guards;
  engines: Engines;
  patches: Patches;
  sample: Sample;
  agents: Agents;
  consoles: Consoles;
  workflows: Workflows;
  previews: Previews;
  doctor: ProjectDoctor;
}

/** The composition root. */
export function createServices(paths: DataPaths, env: Environment, host: HostControl): Services {
  const store = openStore(paths, env);
  const approvals = new Approvals(store);
  const trust = new Trust(store);
  const guards = new Guards(store, approvals);
  const engines = new Engines(() => store.settings.read());
  const patches = new Patches({ store, trust, guards });
  const sample = new Sample(paths);
  const forAgents = {
    store,
    engines,
    guards,
    approvals,
    trust,
    worktrees: patches.worktrees,
    engineEnv: (project: string, env: Environment) => sample.engineEnv(project, env),
  };
  const agents = new Agents(forAgents);
  const consoles = new Consoles(forAgents, agents);
  const workflows = new Workflows({ store, agents, engines, patches, guards, approvals, trust });
  return {
    host,
    store,
    reaper: startReaper(),
    approvals,
    trust,
    guards,
    engines,
    patches,
    sample,
    agents,
    consoles,
    workflows,
    previews: new Previews({ store, trust, guards, patches }),
    doctor: new ProjectDoctor({ store, approvals, trust, guards, patches }),
  };
}

/** From the top down, so that nothing is closed while something above still uses it. */
export async function closeServices(services: Services): Promise<void> {
  await services.previews.close();
  await services.workflows.interruptAll();
  await services.agents.interruptAll();
  await services.consoles.closeAll();
  await services.patches.close();
  await Promise.all([services.engines.close(), services.guards.close(), services.sample.close()]);
  await services.reaper.stop();
  services.store.database.close();
}
