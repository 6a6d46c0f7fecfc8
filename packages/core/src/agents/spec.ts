import type { PackageCode, Trust } from '../access/index.ts';
import { type JsonSchema, ZswError } from '../contract/index.ts';
import type { Plugin, ToolLimits } from '../engines/engine.ts';
import type { Runs } from '../store/runs.ts';

/** What every turn of an agent needs beyond its record. Frozen at the start, so editing an agent file changes no run. */
export interface AgentSpec {
  instructions: string | null;
  tools: ToolLimits;
  hideSkills: boolean;
  plugins: Plugin[];
  /** The package that the plugins come from. */
  pluginCode?: PackageCode;
  maxTurns: number | null;
  schema: JsonSchema | null;
}

export const NO_ROLE: AgentSpec = {
  instructions: null,
  tools: { allow: null, deny: [] },
  hideSkills: false,
  plugins: [],
  maxTurns: null,
  schema: null,
};

/** The engine's conversation. With `fork` it is still another agent's, and the next turn copies it. */
export interface Session {
  session: string;
  fork: boolean;
}

const FIRST_SESSION = 'first session';

/** In a take-over the user may move to another conversation, which can be one of their own. */
export function moveToSession(runs: Runs, id: string, session: string): void {
  runs.setField(id, FIRST_SESSION, runs.field(id, FIRST_SESSION) ?? runs.field(id, 'session'));
  runs.setField(id, 'session', { session, fork: false } satisfies Session);
}

/** The conversation that zsw began for this agent. */
export function ownSessionOf(runs: Runs, id: string): string | null {
  const first = runs.field<Session>(id, FIRST_SESSION) ?? runs.field<Session>(id, 'session');
  return first && !first.fork ? first.session : null;
}

export function specOf(runs: Runs, id: string): AgentSpec {
  const spec = runs.field<AgentSpec>(id, 'spec');
  if (spec) return { ...NO_ROLE, ...spec };
  throw new ZswError(
    'wrong_status',
    `${id} was imported without its conversation, so it cannot go on.`,
    'Start a new agent.',
  );
}

/** For a turn that is about to run. An agent outlives its workflow, and the user may have revoked their trust since. */
export function trustedSpecOf(runs: Runs, trust: Trust, id: string): AgentSpec {
  const spec = specOf(runs, id);
  if (spec.pluginCode && spec.plugins.length > 0) trust.packages.require(spec.pluginCode, spec.pluginCode.folder);
  return spec;
}
