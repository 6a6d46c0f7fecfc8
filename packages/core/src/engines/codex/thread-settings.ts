import { randomUUID } from 'node:crypto';
import type { Environment } from '../../contract/index.ts';
import type { SandboxPaths } from '../../system/guard.ts';
import type { Turn } from '../engine.ts';
import type { AppServer } from './app-server.ts';
import type { Catalog } from './catalog.ts';
import { HOST_SHELL_ADVICE } from './host-shell.ts';
import { foldersDownTo, projectNotes } from './project-notes.ts';
import type { Toolset } from './tools.ts';

const UNCONFINED = ':danger-full-access';

/** Codex mounts over these, whether or not they exist. */
const SELF_PROTECTED = ['.agents', '.aws'];

const NEVER = {
  // These start threads and turns that zsw would neither count nor stop.
  multi_agent: false,
  multi_agent_v2: false,
  goals: false,
  // It would hand commands the server's own environment, keys included, and write that to disk.
  shell_snapshot: false,
  // A repository's skills could start programs with it.
  skill_mcp_dependency_install: false,
  unbounded_connection_retries: false,
};

const each = <Value>(names: string[], value: Value): Record<string, Value> =>
  Object.fromEntries(names.map((name) => [name, value]));

/** The most specific entry wins. */
function permissionProfile(paths: SandboxPaths | null, { patches, shell }: Toolset): object {
  const filesystem = {
    ':root': 'read',
    ...(patches && { ...each(paths?.writable ?? [], 'write'), ...each(paths?.protected ?? [], 'read') }),
    ...each(paths?.unreadable ?? [], 'deny'),
  };
  // This opens only Codex's proxy, which allows no host. With the network off instead, Codex also forbids what
  // ordinary tests do: listening on a loopback port, and Node's pipes to a child process.
  return { filesystem, network: { enabled: shell === 'own', allow_local_binding: true } };
}

/** Codex's `set` is merged with the user's own, and their `include_only` would drop the run's mark. */
function commandEnvironment(env: Environment, { secretVariables }: Catalog): object {
  const set = Object.fromEntries(Object.entries(env).filter(([name]) => !secretVariables.includes(name)));
  return { inherit: 'none', include_only: [], set };
}

async function forbiddenServers(server: AppServer, turn: Turn, { permitsServer }: Toolset): Promise<string[]> {
  if (!permitsServer) return [];
  const { layers } = await server.call('config/read', { cwd: turn.cwd, includeLayers: true });
  return (layers ?? [])
    .filter(({ name }) => name.type !== 'project' || turn.projectTrusted)
    .flatMap(({ config }) => Object.keys(config.mcp_servers ?? {}))
    .filter((name) => !permitsServer(name));
}

/** What starting, resuming and forking a thread all take. These outrank the user's and the project's settings. */
export async function threadSettings(server: AppServer, turn: Turn, toolset: Toolset, catalog: Catalog) {
  const { cwd, model, projectTrusted } = turn;
  const [{ env, paths }, servers, notes] = await Promise.all([
    turn.guard.confinement(SELF_PROTECTED),
    forbiddenServers(server, turn, toolset),
    projectTrusted ? [] : projectNotes(cwd),
  ]);
  // Codex merges profiles of one name, so a project must not be able to guess it.
  const profile = paths || !toolset.patches ? `zsw-${randomUUID()}` : UNCONFINED;
  const isSandboxed = profile !== UNCONFINED;
  const hasOwnShell = toolset.shell === 'own';
  const instructions = [turn.instructions, isSandboxed && hasOwnShell && HOST_SHELL_ADVICE, ...notes];
  return {
    cwd,
    modelProvider: model.slice(0, model.indexOf('/')),
    model: model.slice(model.indexOf('/') + 1),
    permissions: profile,
    approvalPolicy: 'on-request',
    approvalsReviewer: 'user',
    developerInstructions: instructions.filter(Boolean).join('\n\n') || null,
    config: {
      ...(isSandboxed && { permissions: { [profile]: permissionProfile(paths, toolset) } }),
      // Left unsaid, Codex would trust a project that it may write in, and save that in config.toml.
      projects: each(foldersDownTo(cwd), { trust_level: projectTrusted ? 'trusted' : 'untrusted' }),
      shell_environment_policy: commandEnvironment(env, catalog),
      allow_login_shell: false,
      agents: { enabled: false },
      tools: { experimental_request_user_input: { enabled: false } },
      mcp_servers: each(servers, { enabled: false }),
      ...(!toolset.webSearch && { web_search: 'disabled' }),
      features: {
        ...NEVER,
        network_proxy: isSandboxed && hasOwnShell,
        shell_tool: hasOwnShell,
        ...(!toolset.images && { view_image: false }),
        ...(toolset.permitsServer && { apps: false, plugins: false, image_generation: false }),
      },
    },
  };
}
