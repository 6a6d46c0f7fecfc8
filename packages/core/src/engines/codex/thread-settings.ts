import { randomUUID } from 'node:crypto';
import { ZswError } from '../../contract/index.ts';
import { foldersDownTo } from '../../system/project.ts';
import type { Handover, Turn } from '../engine.ts';
import { splitModel } from '../shared/models/names.ts';
import { projectInstructions } from '../shared/turns/project-instructions.ts';
import type { AppServer } from './app-server.ts';
import type { OpenedThread } from './calls.ts';
import { HOST_SHELL_ADVICE } from './host-tools.ts';
import type { Toolset } from './tools.ts';

const UNCONFINED = ':danger-full-access';

const NEVER = {
  // The agent has zsw's shell instead.
  shell_tool: false,
  // It would write the server's environment, keys included, to disk.
  shell_snapshot: false,
  // These start threads and turns that zsw would neither count nor stop.
  multi_agent: false,
  multi_agent_v2: false,
  goals: false,
  // A repository's skills could start programs with it.
  skill_mcp_dependency_install: false,
  unbounded_connection_retries: false,
};

const each = <Value>(names: string[], value: Value): Record<string, Value> =>
  Object.fromEntries(names.map((name) => [name, value]));

async function forbiddenServers(
  server: AppServer,
  turn: Turn | Handover,
  { permitsServer }: Toolset,
): Promise<string[]> {
  if (!permitsServer) return [];
  const { layers } = await server.call('config/read', { cwd: turn.cwd, includeLayers: true });
  return (layers ?? [])
    .filter(({ name }) => name.type !== 'project' || turn.projectTrusted)
    .flatMap(({ config }) => Object.keys(config.mcp_servers ?? {}))
    .filter((name) => !permitsServer(name));
}

/** Without the list, a skill would still be read into a prompt that mentions it as `$name`. */
async function withoutSkills(server: AppServer, cwd: string): Promise<object> {
  const { data } = await server.call('skills/list', { cwds: [cwd], forceReload: true });
  const config = data.flatMap(({ skills }) => skills.map(({ path }) => ({ path, enabled: false })));
  return { skills: { include_instructions: false, config } };
}

/** What starting, resuming and forking a thread all take. These outrank the user's and the project's settings. */
export async function threadSettings(server: AppServer, turn: Turn | Handover, toolset: Toolset) {
  const { cwd, model, projectTrusted } = turn;
  const { provider, id } = splitModel(model);
  const [servers, notes, skills] = await Promise.all([
    forbiddenServers(server, turn, toolset),
    projectInstructions(turn, ['AGENTS.md', 'AGENTS.override.md']),
    turn.hideSkills ? withoutSkills(server, cwd) : null,
  ]);
  // Codex merges profiles of one name, so a project must not be able to guess it.
  const profile = turn.access === 'full' && toolset.patches ? UNCONFINED : `zsw-${randomUUID()}`;
  // Nothing is writable, so Codex asks about every patch, and the guard answers.
  const filesystem = { ':root': 'read', ...each(turn.guard.unreadable(), 'deny') };
  const instructions = [turn.instructions, toolset.shell && HOST_SHELL_ADVICE, ...notes];
  return {
    cwd,
    modelProvider: provider,
    model: id,
    permissions: profile,
    approvalPolicy: 'on-request',
    approvalsReviewer: 'user',
    developerInstructions: instructions.filter(Boolean).join('\n\n') || null,
    config: {
      ...(profile !== UNCONFINED && { permissions: { [profile]: { filesystem } } }),
      // Left unsaid, Codex would trust a project that it may write in, and save that in config.toml.
      projects: each(foldersDownTo(cwd), { trust_level: projectTrusted ? 'trusted' : 'untrusted' }),
      // In case an organisation's requirements keep Codex's own shell on.
      shell_environment_policy: { inherit: 'core' },
      // Its account of the sandbox would tell the agent that it cannot write.
      include_permissions_instructions: false,
      project_doc_max_bytes: 0,
      agents: { enabled: false },
      tools: { experimental_request_user_input: { enabled: false } },
      mcp_servers: each(servers, { enabled: false }),
      ...skills,
      ...(!toolset.webSearch && { web_search: 'disabled' }),
      features: {
        ...NEVER,
        ...(!toolset.images && { view_image: false }),
        ...(toolset.permitsServer && { apps: false, plugins: false, image_generation: false }),
      },
    },
  };
}

export function checkProfile({ activePermissionProfile }: OpenedThread, settings: { permissions: string }): void {
  if (activePermissionProfile?.id === settings.permissions) return;
  throw new ZswError(
    'access_denied',
    "Codex did not take the run's sandbox rules.",
    "Try again. If it keeps happening, your organisation's requirements for Codex forbid other permission profiles.",
  );
}
